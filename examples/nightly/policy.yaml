require: { ok: 90, filled: { price: 95, sizes.stock: 95 }, max_drop: 50 }
defaults:
  # A page gets no request for a week, unless the sitemap gives it another lastmod.
  max_age_seconds: 604800
  extract:
    price: .price
    sizes: { each: .size, fields: { sku: .sku, stock: .stock } }
