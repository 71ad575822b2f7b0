description: "Fares reads the name of a railcard that guests do not have. The browser sees booking's 500."
app: travel
journey: guest
template: null-dereference
split: test
expect: {fails_at: Choose the express, shows: 'Sorry, we could not do that'}
faults:
  - message: Simplify the quote
    patch:
      - file: rail/fares/routes.py
        find: |2
              railcard = card["name"] if card else None
        replace: ''
      - file: rail/fares/routes.py
        find: |2
              return {"train": train, "cents": total, "railcard": railcard}
        replace: |2
              return {"train": train, "cents": total, "railcard": card["name"]}
    type: availability
    hops: 2
    evidence:
      - table: logs
        where: "service = 'fares' AND body LIKE '%TypeError%'"
        contains:
          - NoneType
