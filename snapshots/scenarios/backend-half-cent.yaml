description: Currency rounds halves to even, so one price is a cent short.
app: shop
journey: change-currency
template: rounding-mode
split: test
seed: 324320498
expect: {fails_at: Switch to dollars, shows: $103.68}
faults:
  - message: Simplify rounding
    patch:
      - file: services/currency/rates.py
        find: from decimal import ROUND_HALF_UP, Decimal
        replace: from decimal import Decimal
      - file: services/currency/rates.py
        find: |2
              return int(major.scaleb(EXPONENTS[currency]).to_integral_value(ROUND_HALF_UP))
        replace: |2
              return round(major.scaleb(EXPONENTS[currency]))
    type: data
    hops: 2
    knowable_from: code
    evidence:
      - table: requests
        where: "path = '/api/products' AND step = 2"
        contains: ['10368']
