description: Recommendation filters on a field that products do not have. The schema and the cart both say in_stock.
app: shop
journey: fill-cart
template: consumer-renamed-field
split: dev
expect: {fails_at: Open the mug}
faults:
  - message: Tidy the candidate filters
    patch:
      - file: services/recommendation/ranking.py
        find: '!= sku and each.get("in_stock")]'
        replace: '!= sku and each.get("stock")]'
      - file: services/recommendation/ranking.py
        find: not in seen and each.get("in_stock")]
        replace: not in seen and each.get("stock")]
    type: contract
    knowable_from: code
    evidence:
      - table: logs
        where: "service = 'recommendation' AND body LIKE 'Suggested 0 of%'"
        contains: [Suggested 0]
