defaults:
  locale: de-DE
  links: ["a.category@href", "a.product@href"]
  extract:
    category: h1.category
    product:
      each: main.product
      fields:
        name: h1
        price: { from: .price, as: number }
        currency: { from: .price, as: currency }
        released: { from: time, as: date }
        in_stock: { from: ".stock@class", match: "stock--in", as: boolean }
        photo: { from: "img.main::image", as: file }
