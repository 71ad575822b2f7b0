description: The edge throttles searches.
app: shop
journey: fill-cart
template: edge-throttle
split: dev
expect: {fails_at: Search for tea}
faults:
  - edge: {url: /api/search, error: 429}
