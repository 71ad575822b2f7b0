description: Some of the cart's answers are garbled. The badge gets a good one, and the checkout page does not.
app: shop
journey: send-abroad
template: edge-invalid-data
split: test
expect: {fails_at: Go to the checkout, shows: We could not load this page}
faults:
  - edge: {url: /api/cart, method: GET, body: invalid, rate: 0.5, nth: [2]}
