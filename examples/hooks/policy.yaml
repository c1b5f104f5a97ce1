defaults:
  parser: shop
