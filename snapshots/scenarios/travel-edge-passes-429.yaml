description: The edge throttles sign-ins.
app: travel
journey: refund
template: edge-throttle
split: dev
expect: {fails_at: Sign in}
faults:
  - edge: {url: /api/passes, error: 429}
