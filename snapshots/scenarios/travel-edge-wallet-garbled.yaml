description: Some answers of the wallet are garbled. The first is whole; the one after the refund and its retry are not.
app: travel
journey: refund
template: edge-invalid-data
split: test
expect: {fails_at: Confirm the refund}
faults:
  - edge: {url: /api/wallet, body: invalid, rate: 0.4, nth: [2, 3]}
