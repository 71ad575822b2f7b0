description: "The orders database is full. Currency's quota is far louder, but this shopper pays in euros."
app: shop
journey: buy
template: database-full-with-decoy
split: dev
expect: {fails_at: Place the order, shows: could not confirm}
faults:
  - flag: {name: orders.db_quota_kb, variant: '1'}
    resource: orders-db
    type: availability
    hops: 2
    evidence:
      - table: spans
        where: "name = 'INSERT orders-db' AND is_error"
        contains: [disk is full]
  - flag: {name: currency.requests_per_minute, variant: '5'}
    decoy: true
