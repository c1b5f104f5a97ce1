#!/bin/sh
# Crawls a site that is behind a login form into account.jsonl. The password is taken from PASSWORD.
set -eu
site=${1:?usage: run.sh SITE_URL}

# The policy names the form by its whole URL, so it is written here.
cat > sign-in.yaml <<POLICY
defaults:
  auth:
    form:
      url: "${site%/}/login"
      fields: { user: me, password: "\${PASSWORD}" }
  extract: { title: h1 }
POLICY

steadfetch fetch "$site" --follow links --exclude '/logout*' --policy sign-in.yaml --out account.jsonl
