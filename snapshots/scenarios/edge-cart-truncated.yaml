description: "The cart's body is cut short on its way to the browser."
app: shop
journey: fill-cart
template: edge-truncated-body
split: dev
expect: {fails_at: Open the cart}
faults:
  - edge: {url: /api/cart, method: GET, body: truncated}
