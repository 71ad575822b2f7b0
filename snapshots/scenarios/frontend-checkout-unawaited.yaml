description: The checkout page reads the cart before it has arrived.
app: shop
journey: send-abroad
template: missing-await
split: test
expect: {fails_at: Go to the checkout, shows: We could not load this page}
faults:
  - message: Simplify how the checkout loads
    patch:
      - file: web/checkout/page.js
        find: |2
            const [cart, methods] = await Promise.all([loadCart(), paymentMethods()]);
        replace: |2
            const cart = loadCart();
            const methods = await paymentMethods();
    type: availability
    evidence:
      - table: console
        where: "level = 'error' AND text LIKE '%TypeError%'"
        contains: [TypeError]
      - table: requests
        where: "path = '/static/checkout/page.js'"
        contains: [const cart = loadCart()]
