description: "Timetable's database is read-only. Wallet also refuses fares, which matters only to members."
app: travel
journey: guest
template: read-only-database-with-decoy
split: test
expect: {fails_at: Choose the express, shows: 'Sorry, we could not do that'}
faults:
  - flag: {name: timetable.db_open_mode, variant: ro}
    resource: timetable-db
    type: availability
    alternatives:
      - {layer: backend}
    hops: 2
    evidence:
      - table: spans
        where: "service = 'timetable' AND is_error AND name LIKE 'timetable-db %'"
        contains:
          - readonly database
  - flag: {name: wallet.callers, variant: 'booking,portal'}
    decoy: true
