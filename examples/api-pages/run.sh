#!/bin/sh
# Writes items.jsonl, a line for each page of the API. The token comes from API_TOKEN, and is stored nowhere.
set -eu
site=${1:?usage: run.sh SITE_URL}

steadfetch fetch "${site%/}/v1/items" --follow next --policy "$(dirname "$0")/policy.yaml" --out items.jsonl
