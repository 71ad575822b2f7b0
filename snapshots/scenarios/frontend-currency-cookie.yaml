description: The picker keeps the currency in a cookie that no service reads.
app: shop
journey: change-currency
template: misnamed-cookie
split: dev
expect: {fails_at: Switch to dollars, shows: €89.00}
faults:
  - message: "Tidy the picker's constants"
    patch:
      - file: web/currency/picker.js
        find: const COOKIE = "currency";
        replace: const COOKIE = "hearth.currency";
    type: contract
    knowable_from: code
    evidence:
      - table: storage
        where: "key = 'hearth.currency'"
        contains: [hearth.currency]
