description: The shell divides every amount by 100, though the yen has no cents.
app: shop
journey: change-currency
template: wrong-formatting
split: dev
expect: {fails_at: Switch to yen, shows: ¥159}
faults:
  - message: Simplify price formatting
    patch:
      - file: web/shell/ui.js
        find: |2
            const places = format.resolvedOptions().maximumFractionDigits;
            return format.format(amount / 10 ** places);
        replace: |2
            return format.format(amount / 100);
    type: data
    evidence:
      - table: requests
        where: "path = '/api/products/lamp' AND step = 4"
        contains: ['15887']
      - table: requests
        where: "path = '/static/shell/ui.js'"
        contains: [amount / 100]
