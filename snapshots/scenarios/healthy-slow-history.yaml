description: The order history is slow, but arrives.
app: shop
journey: past-order
template: healthy-past-order
split: dev
faults:
  - edge: {url: /api/orders, delay_ms: 1500}
    decoy: true
