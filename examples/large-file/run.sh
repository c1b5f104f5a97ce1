#!/bin/sh
# Downloads a file of up to 100 GB into the folder files/, and goes on where the connection drops.
set -eu
url=${1:?usage: run.sh FILE_URL}

# The archive's folder is relative to the policy file, so that is copied here.
cp "$(dirname "$0")/policy.yaml" large-file.yaml
steadfetch fetch "$url" --policy large-file.yaml --files files --fields url,state,file --out files.jsonl
