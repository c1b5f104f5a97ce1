#!/bin/sh
# Writes the pages whose price is new, changed or gone since the last time to changes.csv.
set -eu
site=${1:?usage: run.sh SITE_URL}

steadfetch fetch "$site" --run "nightly-$(date +%s)-$$" --since 'nightly-*' --follow links \
  --policy "$(dirname "$0")/policy.yaml" --changed --fields change,url,price --out changes.csv
