description: "The edge rejects a signed-in customer, in the orders service's own words."
app: shop
journey: past-order
template: edge-unauthorized
split: dev
expect: {fails_at: Open the order history}
faults:
  - edge: {url: /api/orders, error: 401, error_body: {error: unauthorized, message: Please sign in to see your orders.}}
    knowable_from: full
