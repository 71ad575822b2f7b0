description: "Checkout renames a field of the queue's message. The worker crashes, and the schema sides with the worker."
app: shop
journey: buy
template: producer-renamed-field
split: dev
expect: {fails_at: Place the order, shows: could not confirm}
faults:
  - message: Tidy how an order is handed over
    patch:
      - file: services/checkout/order.py
        find: |2
                  "address": {"street": form.street, "postcode": form.postcode, "country": form.country},
        replace: |2
                  "ship_to": {"street": form.street, "postcode": form.postcode, "country": form.country},
    type: contract
    hops: 2
    knowable_from: code
    evidence:
      - table: logs
        where: "service = 'orders' AND body LIKE 'Delivery % failed%'"
        contains: [KeyError]
