description: The edge answers the order with the very 502 that checkout sends when a dependency fails.
app: shop
journey: buy
template: edge-server-error
split: dev
expect: {fails_at: Place the order, shows: Something went wrong on our side}
faults:
  - edge: {url: /api/checkout, method: POST, error: 502, error_body: {error: bad_gateway, message: Something went wrong on our side. Please try again.}}
    knowable_from: full
