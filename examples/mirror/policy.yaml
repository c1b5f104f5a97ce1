defaults:
  max_concurrency: 2
  max_rate: 5
