description: The checkout form sends the postcode under a name that its service does not know.
app: shop
journey: send-abroad
template: misnamed-request-field
split: dev
expect: {fails_at: Pay by Mastercard, shows: missing or not valid}
faults:
  - message: Tidy the order details
    patch:
      - file: web/checkout/page.js
        find: const details = { email, street, postcode, country, delivery, card };
        replace: 'const details = { email: email.trim(), street, postCode: postcode, country, delivery, card };'
    type: contract
    knowable_from: code
    evidence:
      - table: requests
        where: "path = '/api/checkout' AND status = 422"
        contains: [postCode]
