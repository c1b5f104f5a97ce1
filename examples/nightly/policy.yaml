defaults:
  extract: { price: .price }
