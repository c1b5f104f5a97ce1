defaults:
  headers:
    Authorization: Bearer ${API_TOKEN}
  next: { json: /next_cursor, param: cursor }
  extract: { items: /items }
  store: data
