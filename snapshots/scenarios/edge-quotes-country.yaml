description: The edge rewrites the country of a quote, and shipping rightly prices the wrong one.
app: shop
journey: send-abroad
template: edge-rewrite-data
split: test
expect: {fails_at: Enter the address, shows: €47.90}
faults:
  - edge: {url: /api/shipping/quotes, rewrite: {country=FR: country=DE}}
    type: data
