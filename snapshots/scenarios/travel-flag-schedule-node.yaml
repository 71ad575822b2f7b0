description: Timetable spreads its reads over a node that has no database. About half of all routes fail, through fares.
app: travel
journey: guest
template: unseeded-node
split: test
expect: {fails_at: Find trains, shows: 'Sorry, we could not do that'}
faults:
  - flag: {name: timetable.schedule_nodes, variant: 'c,a'}
    resource: schedule-c
    type: availability
    alternatives:
      - {layer: backend}
    hops: 3
    timing: intermittent
    evidence:
      - table: spans
        where: "name = 'schedule-c select' AND is_error"
        contains:
          - unable to open database
