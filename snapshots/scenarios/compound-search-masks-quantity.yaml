description: Search no longer reads descriptions, which hides that the cart adds where it should set.
app: shop
journey: fill-cart
template: narrowed-search-masks-add
split: test
expect: {fails_at: Search for tea, shows: Round teapot}
faults:
  - message: Speed up search
    patch:
      - file: services/catalog/products.py
        find: "instr(lower(name || ' ' || description), ?)"
        replace: instr(lower(name), ?)
    type: data
    evidence:
      - table: spans
        where: "name = 'SELECT catalog-db' AND attributes::VARCHAR LIKE '%instr(lower(name), %'"
        contains: ['instr(lower(name), ?)']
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
      - table: spans
        where: "name = 'INSERT cart-db' AND attributes::VARCHAR LIKE '%quantity + excluded%'"
        contains: [quantity + excluded.quantity]
