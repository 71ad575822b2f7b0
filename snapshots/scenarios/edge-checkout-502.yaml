description: The edge answers every other order with the very 502 that checkout sends when a dependency fails. The rest show that checkout is up.
app: shop
journey: buy
template: edge-server-error
split: dev
expect: {fails_at: Place the order, shows: Something went wrong on our side}
faults:
  - edge: {url: /api/checkout, method: POST, nth: [1], error: 502, error_body: {error: bad_gateway, message: Something went wrong on our side. Please try again.}}
    knowable_from: full
