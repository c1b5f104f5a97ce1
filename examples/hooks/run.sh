#!/bin/sh
# Crawls a shop with the parser in hooks.ts, which decides what to follow, and writes products.csv.
set -eu
site=${1:?usage: run.sh LISTING_URL}
here=$(dirname "$0")

steadfetch fetch "$site" --policy "$here/policy.yaml" --hooks "$here/hooks.ts" --fields sku,cents,error --out products.csv
