description: "The seat plan no longer filters by day, so Monday's passengers fill Friday's seats."
app: travel
journey: guest
template: missing-query-filter
split: test
seed: 29881
expect: {fails_at: Reserve seat 12}
faults:
  - message: Show only sold seats as taken
    patch:
      - file: rail/timetable/seating.py
        find: |2
              rows = db.read("SELECT seat FROM claims WHERE train = ? AND day = ?", train, day)
        replace: |2
              rows = db.read("SELECT seat FROM claims WHERE train = ? AND confirmed", train)
    type: data
    timing: delayed
    evidence:
      - table: spans
        where: "(attributes->>'db.query.text') LIKE '%AND confirmed'"
        contains:
          - AND confirmed
