description: Timetable lets a claim on seats lapse at once. Two steps later, booking answers 500.
app: travel
journey: guest
template: lease-too-short
split: test
expect: {fails_at: Pay by card, shows: 'Sorry, we could not do that'}
faults:
  - flag: {name: timetable.claim_ttl_ms, variant: '60'}
    type: availability
    hops: 2
    timing: delayed
    evidence:
      - table: logs
        where: "service = 'timetable' AND body LIKE '%status=410%'"
        contains:
          - claim has lapsed
      - table: changes
        where: "(attributes->>'flag') = 'timetable.claim_ttl_ms'"
