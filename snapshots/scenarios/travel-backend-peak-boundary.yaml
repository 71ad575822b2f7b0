description: Fares counts the 09:30 as a peak train. Every answer is a 200.
app: travel
journey: guest
template: boundary-off-by-one
split: test
seed: 11522
expect: {fails_at: Find trains, shows: €71.50}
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
          - '7150'
