#!/bin/sh
# Records plan.json afresh, and has OpenTofu judge the handback's HCL. Needs `tofu`, and no network.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

tofu fmt -check -diff "$here/../handback.tf"

cp -R "$here/main.tf" "$here/site" "$scratch"
cd "$scratch"
tofu init >/dev/null
tofu apply -auto-approve -var speed=1 >/dev/null
tofu plan -var speed=10 -out=tfplan >/dev/null
tofu show -json tfplan >"$here/plan.json"
