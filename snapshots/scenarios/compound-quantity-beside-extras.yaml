description: The cart adds where it should set. The cart page's suggestions crash, and do not matter.
app: shop
journey: fill-cart
template: add-instead-of-set-with-decoy
split: test
expect: {fails_at: Take one more, shows: €54.00}
faults:
  - message: Add to a cart without reading it first
    patch:
      - file: services/cart/api.py
        find: |2
              cart = await store.load(session_id(request))
              held = cart.quantities.get(body["sku"], 0)
              await _set_quantity(cart.id, body["sku"], held + body["quantity"])
              return await _show(request, cart.id)
        replace: |2
              cart_id = session_id(request)
              await _set_quantity(cart_id, body["sku"], body["quantity"])
              return await _show(request, cart_id)
      - file: services/cart/store.py
        find: SET quantity = excluded.quantity,
        replace: SET quantity = quantity + excluded.quantity,
    type: data
    evidence:
      - table: requests
        where: "method = 'PUT'"
        contains: ['5400']
      - table: spans
        where: "name = 'INSERT cart-db' AND attributes::VARCHAR LIKE '%quantity + excluded%'"
        contains: [quantity + excluded.quantity]
  - message: Simplify the order of extras
    patch:
      - file: services/recommendation/ranking.py
        find: 'key=lambda product: product["price"]["amount"])'
        replace: 'key=lambda product: product["price"])'
    decoy: true
