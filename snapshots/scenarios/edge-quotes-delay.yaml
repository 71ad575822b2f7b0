description: The edge holds delivery quotes for longer than the page waits.
app: shop
journey: buy
template: edge-delay
split: dev
expect: {fails_at: Enter the address, shows: taking too long}
faults:
  - edge: {url: /api/shipping/quotes, delay_ms: 8000}
