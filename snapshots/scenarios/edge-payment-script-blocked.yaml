description: "The payment picker's module is blocked, so the checkout page cannot load."
app: shop
journey: send-abroad
template: edge-blocked-asset
split: dev
expect: {fails_at: Go to the checkout}
faults:
  - edge: {url: /static/payment/methods.js, block: true}
