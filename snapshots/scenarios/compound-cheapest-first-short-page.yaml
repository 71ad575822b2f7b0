description: The listing is sorted by price and cut to six, so the lamp drops off. It survives either alone.
app: shop
journey: change-currency
template: new-order-and-limit
split: test
expect: {fails_at: Open the shop, shows: Round teapot}
faults:
  - message: List the cheapest first
    patch:
      - file: services/catalog/api.py
        find: |2
              rows = (await products.everything())[: settings.integer("catalog.page_size")]
        replace: |2
              by_price = sorted(await products.everything(), key=lambda row: row["price_cents"])
              rows = by_price[: settings.integer("catalog.page_size")]
    type: data
    evidence:
      - table: requests
        where: "path = '/api/products'"
        contains: [Round teapot]
  - flag: {name: catalog.page_size, variant: '6'}
    type: data
