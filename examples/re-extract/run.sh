#!/bin/sh
# Applies this policy's rules to the stored pages of a run, with no request, and writes mended.csv.
set -eu
run=${1:?usage: run.sh RUN}

steadfetch extract "$run" --policy "$(dirname "$0")/policy.yaml"
steadfetch export "$run" --fields url,name,price --out mended.csv
