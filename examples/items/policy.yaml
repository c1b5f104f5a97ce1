defaults:
  extract:
    items: { each: li.item, fields: { name: h3, price: .price } }
