description: Fares quietly counts the 09:30 as peak. Wallet fails every payment, but this journey pays nothing.
app: travel
journey: pair
template: boundary-with-decoy
split: test
seed: 37434
expect: {fails_at: Find trains, shows: €121.00}
faults:
  - message: Tidy the peak rule
    patch:
      - file: rail/fares/tariff.py
        find: |2
              return day not in WEEKEND and departs < PEAK_ENDS
        replace: |2
              off_peak = day in WEEKEND or departs > PEAK_ENDS
              return not off_peak
    type: data
    evidence:
      - table: requests
        where: "path = '/api/offers'"
        contains:
          - '12100'
  - flag: {name: wallet.db_open_mode, variant: ro}
    decoy: true
