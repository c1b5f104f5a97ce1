#!/bin/sh
# Presses a job board's "more" button to the end, and writes a row for each job of the page's own JSON to jobs.csv.
# It needs Chromium, which `steadfetch setup --browser` installs.
set -eu
site=${1:?usage: run.sh BOARD_URL}

steadfetch fetch "$site" --policy "$(dirname "$0")/policy.yaml" --rows jobs --out jobs.csv
