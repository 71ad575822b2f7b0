description: The lamp's first request loses its connection, and a retry recovers.
app: shop
journey: change-currency
template: healthy-change-currency
split: test
faults:
  - edge: {url: /api/products/*, block: true, rate: 0.1, nth: [1]}
    decoy: true
