defaults:
  idempotent: true
  next: { json: /data/pageInfo/endCursor, body: /variables/after, while: /data/pageInfo/hasNextPage }
  extract:
    stores: { each: /data/stores, fields: { id: /id, name: /name, rating: /rating } }
  store: data
