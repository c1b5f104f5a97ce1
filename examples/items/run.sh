#!/bin/sh
# Writes a row for each product of a listing, over all of its pages, to items.csv.
set -eu
site=${1:?usage: run.sh LISTING_URL}

steadfetch fetch "$site" --follow next --policy "$(dirname "$0")/policy.yaml" --rows items --out items.csv
