#!/bin/sh
# Writes the whole site to mirror.jsonl. From the second time on, only the pages that changed are downloaded.
set -eu
site=${1:?usage: run.sh SITE_URL}

steadfetch fetch "$site" --run "mirror-$(date +%s)-$$" --since 'mirror-*' --follow links --max-pages 10000 \
  --policy "$(dirname "$0")/policy.yaml" --out mirror.jsonl
