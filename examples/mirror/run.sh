#!/bin/sh
# Writes the whole site to mirror.jsonl. From the second time on, requests are conditional, and `changed` marks what is new.
set -eu
site=${1:?usage: run.sh SITE_URL}
run=mirror-$(date +%s)-$$
last=$(cat last-run 2>/dev/null || true)
# The last run may have been pruned.
[ -z "$last" ] || steadfetch status "$last" > /dev/null || last=

steadfetch fetch "$site" --run "$run" --follow links --max-pages 10000 ${last:+--since "$last"} \
  --policy "$(dirname "$0")/policy.yaml" --out mirror.jsonl
echo "$run" > last-run
