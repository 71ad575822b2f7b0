description: The seat plan arrives as a 200 with no body.
app: travel
journey: pair
template: edge-empty-data
split: test
expect: {fails_at: Choose the express}
faults:
  - edge: {url: /api/seats, body: empty}
