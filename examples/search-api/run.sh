#!/bin/sh
# Writes stores.parquet, a row for each store that a GraphQL search finds near two postcodes. Each search is paged to its end.
set -eu
site=${1:?usage: run.sh SITE_URL}
query='query($zip: String, $after: String) { stores(zip: $zip, after: $after) { id name rating } pageInfo { endCursor hasNextPage } }'

steadfetch fetch - --follow next --policy "$(dirname "$0")/policy.yaml" --rows stores --out stores.parquet <<END
{"url": "${site%/}/graphql", "method": "POST", "body": {"query": "$query", "variables": {"zip": "10115"}}, "meta": {"zip": "10115"}}
{"url": "${site%/}/graphql", "method": "POST", "body": {"query": "$query", "variables": {"zip": "80331"}}, "meta": {"zip": "80331"}}
END
