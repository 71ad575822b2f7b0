description: "The first list of tickets has no body, and the page's second try recovers."
app: travel
journey: refund
template: healthy-travel-refund
split: test
faults:
  - edge: {url: /api/tickets, method: GET, body: empty, rate: 0.1, nth: [1]}
    decoy: true
