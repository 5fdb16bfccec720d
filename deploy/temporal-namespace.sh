#!/bin/sh
# Creates the namespace, which keeps a finished change for ten years.
set -eu

# Temporal opens its port a little before it can answer.
for _attempt in $(seq 30); do
  temporal operator namespace describe --namespace "$TEMPORAL_NAMESPACE" >/dev/null 2>&1 && exit 0
  temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 87672h || true
  sleep 2
done
exit 1
