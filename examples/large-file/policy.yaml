archive: { to: warc }
defaults:
  max_body_bytes: 100000000000
