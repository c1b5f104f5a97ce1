#!/bin/sh
# Writes each page in the folder of a URL to pages.jsonl as Markdown, without menus and without copies.
set -eu
site=${1:?usage: run.sh SECTION_URL}

steadfetch fetch "$site" --follow links --scope path --policy "$(dirname "$0")/policy.yaml" \
  --unique --state ok --fields url,title,text --out pages.jsonl
