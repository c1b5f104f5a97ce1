#!/bin/sh
# Pages through an API into orders.jsonl, with a token that is renewed as it expires. The secret is taken from CLIENT_SECRET.
set -eu
api=${1:?usage: run.sh API_URL}

# The policy names the token's endpoint by its whole URL, so it is written here.
cat > oauth2.yaml <<POLICY
defaults:
  auth:
    oauth2: { token_url: "${api%/}/token", client_id: me, client_secret: "\${CLIENT_SECRET}" }
  next: { json: /next_cursor, param: cursor }
  extract:
    orders: { each: /orders, fields: { id: /id } }
POLICY

steadfetch fetch "${api%/}/orders" --follow next --policy oauth2.yaml --rows orders --out orders.jsonl
