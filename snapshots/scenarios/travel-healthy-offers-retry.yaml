description: One search gets a 503 and is tried again, and the seat plan is slow.
app: travel
journey: pair
template: healthy-travel-pair
split: dev
faults:
  - edge: {url: /api/offers, error: 503, rate: 0.1, nth: [2]}
    decoy: true
  - edge: {url: /api/seats, delay_ms: 1200}
    decoy: true
