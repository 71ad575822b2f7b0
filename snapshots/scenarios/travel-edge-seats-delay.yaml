description: The edge holds the seat plan for longer than the page waits.
app: travel
journey: guest
template: edge-delay
split: dev
expect: {fails_at: Choose the express}
faults:
  - edge: {url: /api/seats, delay_ms: 6000}
