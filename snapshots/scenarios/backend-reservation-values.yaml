description: The catalog binds a reservation's values in the wrong order and quietly refuses it. Checkout logs the errors.
app: shop
journey: send-abroad
template: misbound-query-refuses
split: test
expect: {fails_at: Pay by Mastercard, shows: Something went wrong on our side}
faults:
  - message: Reserve stock in one statement
    patch:
      - file: services/catalog/products.py
        find: |2
                      if await stock_of(sku) < quantity:
                          raise ApiError(409, "out_of_stock", f"Not enough stock of {sku}.")
                      await tx.query("UPDATE products SET stock = stock - ? WHERE sku = ?", quantity, sku)
        replace: |2
                      sql = "UPDATE products SET stock = stock - ? WHERE sku = ? AND stock >= ? RETURNING sku"
                      if not await tx.query(sql, quantity, quantity, sku):
                          raise ApiError(409, "out_of_stock", f"Not enough stock of {sku}.")
    type: availability
    alternatives:
      - {type: data}
    hops: 2
    evidence:
      - table: spans
        where: "service = 'catalog' AND name = 'POST /internal/reservations' AND http_status = 409"
        contains: ['409']
