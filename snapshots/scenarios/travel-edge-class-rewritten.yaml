description: The edge rewrites the class in the query, so first class is offered at second-class fares.
app: travel
journey: pair
template: edge-rewrite-data
split: test
expect: {fails_at: Switch to first class}
faults:
  - edge: {url: /api/offers, rewrite: {class=first: class=second}}
    type: data
