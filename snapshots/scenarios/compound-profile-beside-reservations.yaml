description: "Account masks the customer's email. Other shoppers' orders fail loudly, but this one buys nothing."
app: shop
journey: second-try
template: redacted-lookup-key-with-decoy
split: test
expect: {fails_at: Open the order history, shows: not ordered anything}
faults:
  - message: Keep personal data out of profiles
    patch:
      - file: services/account/profiles.py
        find: |2
              return dict(row)
        replace: |2
              name, _, domain = row["email"].partition("@")
              return {"email": f"{name[0]}***@{domain}", "points": row["points"]}
    type: data
    hops: 2
    knowable_from: code
    evidence:
      - table: requests
        where: "path = '/api/orders' AND status = 200"
        contains: ['[]']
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
    decoy: true
