description: Some product requests lose their connection. One retry recovers, and the next does not.
app: shop
journey: change-currency
template: edge-dropped-connection
split: dev
expect: {fails_at: Open the lamp}
faults:
  - edge: {url: /api/products*, drop: true, rate: 0.4, nth: [2, 4, 5]}
