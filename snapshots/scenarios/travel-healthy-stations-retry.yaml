description: "The first list of stations is garbled, and the page's second try recovers."
app: travel
journey: guest
template: healthy-travel-guest
split: test
faults:
  - edge: {url: /api/stations, body: invalid, rate: 0.1, nth: [1]}
    decoy: true
