ARG NODE_IMAGE=node:24.11.1-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /opt/netsaga
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM ${NODE_IMAGE}
# Temporal's native core takes its roots of trust from the system, and the slim image has none.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/netsaga
COPY --from=build /opt/netsaga/package.json ./
COPY --from=build /opt/netsaga/node_modules node_modules
COPY --from=build /opt/netsaga/examples examples
COPY --from=build /opt/netsaga/dist dist
RUN ln -s /opt/netsaga/dist/client/cli/main.js /usr/local/bin/netsaga
USER node
ENTRYPOINT ["netsaga"]
