description: Fares takes the discount off the cached fare itself. The search is right, and the hold is discounted twice.
app: travel
journey: railcard
template: mutated-shared-object
split: test
expect: {fails_at: Choose the express, shows: €49.50}
faults:
  - message: Save a copy for each fare
    patch:
      - file: rail/fares/tariff.py
        find: |2
              result = dict(_full_fare(train, day, travel_class))
              result["cents"] = result["cents"] * (100 - percent_off) // 100
        replace: |2
              result = _full_fare(train, day, travel_class)
              result["cents"] -= result["cents"] * percent_off // 100
    type: data
    hops: 2
    timing: delayed
    evidence:
      - table: logs
        where: "body LIKE 'quote.made train=EX151%cents=4950'"
        contains:
          - cents=4950
