description: The cart pairs products with quantities by position, and the catalog sorts them by name. This journey survives either alone.
app: shop
journey: two-products
template: assumed-order-and-new-order
split: test
seed: 463897258
expect: {fails_at: Check the subtotal, shows: €146.00}
faults:
  - message: Simplify cart lines
    patch:
      - file: services/cart/pricing.py
        find: |2
              lines = [_line(product, cart.quantities[product["sku"]]) for product in found["products"]]
        replace: |2
              pairs = zip(found["products"], cart.quantities.values(), strict=True)
              lines = [_line(product, quantity) for product, quantity in pairs]
    type: data
    alternatives:
      - {type: contract}
    timing: delayed
    knowable_from: code
    evidence:
      - table: requests
        where: "path LIKE '/api/cart%' AND step >= 5"
        contains: ['14600']
  - message: Return lookups by name
    patch:
      - file: services/catalog/api.py
        find: |2
              rows = await products.everything()
        replace: |2
              rows = sorted(await products.everything(), key=lambda row: row["name"])
    type: contract
    hops: 2
    knowable_from: code
