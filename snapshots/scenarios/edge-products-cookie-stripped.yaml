description: The edge takes the cookies off product requests, so the catalog prices in euros.
app: shop
journey: change-currency
template: edge-request-header-data
split: test
seed: 373763375
expect: {fails_at: Switch to dollars, shows: €89.00}
faults:
  - edge: {url: /api/products*, request_header: {cookie: null}}
    type: data
    alternatives:
      - {type: contract}
