description: Quotes wait over a second for their batch, well inside every time limit.
app: travel
journey: railcard
template: healthy-travel-railcard
split: test
faults:
  - flag: {name: fares.batch_window_ms, variant: '1200'}
    decoy: true
