description: The worker stores an order's session as its email, so the buyer is asked to sign in.
app: shop
journey: buy
template: misbound-columns-lock-out
split: test
expect: {fails_at: Place the order, shows: Please sign in}
faults:
  - message: Name the columns of an order
    patch:
      - file: services/orders/worker.py
        find: |2
              await db.query("INSERT OR IGNORE INTO orders VALUES (?, ?, ?, ?)", *row)
        replace: |2
              sql = "INSERT OR IGNORE INTO orders (id, email, session_id, document) VALUES (?, ?, ?, ?)"
              await db.query(sql, *row)
    type: auth
    alternatives:
      - {type: data}
    hops: 2
    knowable_from: code
    evidence:
      - table: requests
        where: "path LIKE '/api/orders/%' AND status = 401"
        contains: ['401']
