# The config of docker-compose.yml. Put the values of the accounts' variables in workers.env.
accounts:
  megaport:
    provider: megaport
    environment: staging
    accessKey: ${MEGAPORT_ACCESS_KEY}
    secretKey: ${MEGAPORT_SECRET_KEY}
    acceptPurchaseTerms: false

workers: 2

ui:
  sessionSecret: ${NETSAGA_SESSION_SECRET}
  temporalUrl: http://127.0.0.1:8233

# Two people, since nobody approves their own change. docs/identity.md adds more, and OIDC.
users:
  admin:
    roles: [admin]
    tokens: ['${NETSAGA_ADMIN_TOKEN_HASH}']
  approver:
    roles: [approver]
    tokens: ['${NETSAGA_APPROVER_TOKEN_HASH}']
