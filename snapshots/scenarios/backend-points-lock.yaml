description: Account holds a lock over a slow CRM call, and reading a profile waits for it. Orders times out.
app: shop
journey: past-order
template: lock-over-call
split: dev
expect: {fails_at: Open the order history, shows: Something went wrong on our side}
faults:
  - message: Keep loyalty points consistent
    patch:
      - file: services/account/profiles.py
        find: |2
              [row] = await db.query("SELECT email, points FROM accounts WHERE id = ?", account_id)
        replace: |2
              async with _points_lock:
                  [row] = await db.query("SELECT email, points FROM accounts WHERE id = ?", account_id)
      - file: services/account/profiles.py
        find: |2
                  balance = await crm.get(f"/members/{account_id}/balance")
                  async with _points_lock:
        replace: |2
                  async with _points_lock:
                      balance = await crm.get(f"/members/{account_id}/balance")
    type: latency
    hops: 2
    timing: delayed
    evidence:
      - table: spans
        where: "service = 'account' AND name = 'POST /internal/identify' AND duration_ms > 2500"
