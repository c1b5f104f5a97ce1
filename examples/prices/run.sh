#!/bin/sh
# Writes prices.csv: each row of the sheet, with its price and stock, or the reason why it has none.
set -eu
site=${1:?usage: run.sh SITE_URL}
here=$(dirname "$0")
run=prices-$(date +%s)

sed "s|https://shop.example|${site%/}|" "$here/products.csv" > sheet.csv
steadfetch fetch sheet.csv --run "$run" --policy "$here/policy.yaml"
steadfetch export "$run" --join sheet.csv --out prices.csv
