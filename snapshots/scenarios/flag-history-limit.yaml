description: The order history is limited to no rows, and answers 200.
app: shop
journey: past-order
template: limit-cuts-results
split: test
seed: 33027715
expect: {fails_at: Open the order history, shows: not ordered anything}
faults:
  - flag: {name: orders.history_limit, variant: '0'}
    type: data
    evidence:
      - table: requests
        where: "path = '/api/orders' AND status = 200"
        contains: ['[]']
      - table: changes
        where: "(attributes->>'flag') = 'orders.history_limit'"
        contains: [orders.history_limit]
