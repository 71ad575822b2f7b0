description: The picker saves the currency that it had when the page loaded, not the new choice.
app: shop
journey: change-currency
template: stale-closure
split: test
expect: {fails_at: Switch to dollars, shows: €89.00}
faults:
  - message: Read the currency cookie once
    patch:
      - file: web/currency/picker.js
        find: |2
            select.value = chosenCurrency();
        replace: |2
            const chosen = chosenCurrency();
            select.value = chosen;
      - file: web/currency/picker.js
        find: ${COOKIE}=${select.value};
        replace: ${COOKIE}=${chosen};
    type: data
    evidence:
      - table: storage
        where: "key = 'currency' AND step = 2"
        contains: [EUR]
      - table: requests
        where: "path = '/static/currency/picker.js'"
        contains: ['${chosen}']
