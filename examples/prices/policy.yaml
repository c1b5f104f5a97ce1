defaults:
  extract:
    price: .price
    stock: .stock
  # A page with no price is a failure, and not an empty cell.
  expect: { fields: [price] }
  store: data
