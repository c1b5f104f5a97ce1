#!/bin/sh
# Writes what has changed since the last good night: products to changes.csv, and their sizes to sizes.csv.
# After a bad night it exits 1, and those files stay as they were.
set -eu
site=${1:?usage: run.sh SITE_URL}
run="nightly-$(date +%s)-$$"

steadfetch fetch "sitemap:${site%/}/sitemap.xml" --run "$run" --since 'nightly-*' \
  --policy "$(dirname "$0")/policy.yaml" --changed --fields change,url,price,was.price --out changes.csv
steadfetch export "$run" --changed --rows sizes --key sku --fields change,sku,stock,was.stock --out sizes.csv
steadfetch export 'nightly-*' --changed --fields run_id,change,url,price --out history.csv
steadfetch prune 'nightly-*' --older-than 30d
