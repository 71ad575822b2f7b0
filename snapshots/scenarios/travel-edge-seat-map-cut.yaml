description: "The seat map's module is cut short."
app: travel
journey: guest
template: edge-truncated-asset
split: test
expect: {fails_at: Choose the express}
faults:
  - edge: {url: /ui/checkout/seats.js, body: truncated}
    type: asset
