description: Shipping sorts its services but not their prices, so express and standard swap them.
app: shop
journey: choose-express
template: parallel-lists-diverge
split: test
expect: {fails_at: Choose express, shows: €41.90}
faults:
  - message: Offer the fastest delivery first
    patch:
      - file: services/shipping/api.py
        find: |2
              amounts = [service["cents"] for service in services]
        replace: |2
              amounts = [service["cents"] for service in services]
              services.sort(key=lambda service: service["transit_days"])
    type: data
    timing: delayed
    evidence:
      - table: requests
        where: "path = '/api/shipping/quotes'"
        contains: [express, '590']
