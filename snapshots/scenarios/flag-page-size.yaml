description: The listing is cut to four products, and the lamp is the fifth.
app: shop
journey: change-currency
template: limit-cuts-results
split: test
expect: {fails_at: Open the shop, shows: Serving bowl}
faults:
  - flag: {name: catalog.page_size, variant: '4'}
    type: data
    evidence:
      - table: requests
        where: "path = '/api/products'"
        contains: [Serving bowl]
      - table: changes
        where: "(attributes->>'flag') = 'catalog.page_size'"
        contains: [catalog.page_size]
