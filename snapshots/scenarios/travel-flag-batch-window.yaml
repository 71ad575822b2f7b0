description: Fares keeps each batch of quotes open for six seconds, and booking gives up on it.
app: travel
journey: guest
template: lookups-wait-for-batch
split: test
expect: {fails_at: Choose the express, shows: 'Sorry, we could not do that'}
faults:
  - flag: {name: fares.batch_window_ms, variant: '6000'}
    type: latency
    hops: 2
    evidence:
      - table: spans
        where: "name = 'join batch' AND duration_ms > 3000"
      - table: changes
        where: "(attributes->>'flag') = 'fares.batch_window_ms'"
