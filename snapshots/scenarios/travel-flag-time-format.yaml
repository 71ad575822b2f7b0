description: Timetable writes times in a form that fares cannot parse. Timetable answers 200, and fares crashes.
app: travel
journey: railcard
template: value-format-switch
split: test
expect: {fails_at: Find trains, shows: 'Sorry, we could not do that'}
faults:
  - flag: {name: timetable.time_format, variant: iso}
    type: contract
    hops: 2
    evidence:
      - table: logs
        where: "service = 'fares' AND body LIKE '%ValueError%'"
        contains:
          - invalid literal
      - table: changes
        where: "(attributes->>'flag') = 'timetable.time_format'"
