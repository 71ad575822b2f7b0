description: The edge renames the list of currencies, and the picker stays empty.
app: shop
journey: change-currency
template: edge-renamed-field
split: dev
expect: {fails_at: Open the shop}
faults:
  - edge: {url: /api/currencies, rename: {currencies: items}}
