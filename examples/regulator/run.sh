#!/bin/sh
# Crawls a regulator's site. It writes a row for each fine to fines.parquet, and the text of each page and PDF to texts.parquet.
set -eu
site=${1:?usage: run.sh SITE_URL}
run=regulator-$(date +%s)

steadfetch fetch "$site" --run "$run" --follow links --policy "$(dirname "$0")/policy.yaml" --rows fines --out fines.parquet
steadfetch export "$run" --fields url,text --out texts.parquet
