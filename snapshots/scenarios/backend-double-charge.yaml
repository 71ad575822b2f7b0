description: Each attempt at a charge gets a new idempotency key, so a retry takes the money twice.
app: shop
journey: send-abroad
template: non-idempotent-retry
split: dev
expect: {fails_at: Pay by Mastercard, shows: €101.80}
faults:
  - message: Simplify gateway requests
    patch:
      - file: services/payment/gateway.py
        find: |2
              headers = _headers()
              attempt = 1
              while True:
                  try:
                      receipt: Json = await gateway.post("/charges", body, headers)
        replace: |2
              attempt = 1
              while True:
                  try:
                      receipt: Json = await gateway.post("/charges", body, _headers())
    type: data
    hops: 2
    evidence:
      - table: logs
        where: "service = 'payment' AND body LIKE 'Captured 10180 EUR%'"
        contains: ['10180']
      - table: logs
        where: "service = 'payment' AND body LIKE 'Attempt 1 for%'"
        contains: ['504']
