description: "The first search gets a 503, and the page's retry recovers."
app: shop
journey: fill-cart
template: healthy-fill-cart
split: dev
faults:
  - edge: {url: /api/search, error: 503, rate: 0.1, nth: [1]}
    decoy: true
