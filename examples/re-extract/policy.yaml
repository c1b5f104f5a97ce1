defaults:
  extract: { name: h1, price: .price }
  expect: { fields: [price] }
