#!/bin/sh
# Writes a typed row for each product to prices.parquet, with the category of its listing and the path of its photo in photos/.
set -eu
site=${1:?usage: run.sh SITE_URL}

steadfetch fetch "$site" --follow links --policy "$(dirname "$0")/policy.yaml" \
  --rows product --fields data,found_on.category,page_url --files photos --out prices.parquet
