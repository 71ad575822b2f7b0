description: Suggestions arrive as a 200 whose body is null.
app: shop
journey: fill-cart
template: edge-replaced-body
split: dev
expect: {fails_at: Open the mug}
faults:
  - edge: {url: /api/recommendations, body: 'null'}
