description: The payment methods arrive as a 200 with no body.
app: shop
journey: send-abroad
template: edge-empty-data
split: test
expect: {fails_at: Go to the checkout, shows: We could not load this page}
faults:
  - edge: {url: /api/payment/methods, body: empty}
