description: Checkout forgets the paid hold without telling its basket. Every step passes, and the header still says that a trip is unpaid.
app: travel
journey: guest
template: view-not-told
split: test
expect: {shows: Unpaid trip on hold, passes: true}
faults:
  - message: Tidy the end of a purchase
    patch:
      - file: web/checkout/order.js
        find: |2
              keep(null);
        replace: |2
              sessionStorage.removeItem("checkout.hold");
    type: data
    evidence:
      - table: dom
        where: step = 5
        contains:
          - Unpaid trip on hold
      - table: requests
        where: "path = '/ui/checkout/order.js'"
        contains:
          - sessionStorage.removeItem
