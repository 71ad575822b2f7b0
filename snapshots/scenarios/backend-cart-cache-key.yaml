description: The priced cart is cached by its products, so a new quantity gets the old answer.
app: shop
journey: fill-cart
template: stale-cache-key
split: dev
expect: {fails_at: Take one more, shows: €18.00}
faults:
  - message: Rework the cart cache key
    patch:
      - file: services/cart/pricing.py
        find: |2
              key = f"{cart.id}:{cart.revision}:{currency}"
        replace: |2
              contents = "+".join(sorted(cart.quantities))
              key = f"{cart.id}:{contents}:{currency}"
    type: data
    evidence:
      - table: spans
        where: "name = 'GET cart-cache' AND trace_id IN (SELECT trace_id FROM requests WHERE method = 'PUT')"
        contains: [cache.hit]
