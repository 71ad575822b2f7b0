description: "Timetable puts the coach in each seat's label, and checkout reads labels as numbers. Either alone is harmless."
app: travel
journey: guest
template: new-labels-and-numeric-parse
split: test
seed: 73291
expect: {fails_at: Reserve seat 12, shows: 'Sorry, we could not do that'}
faults:
  - flag: {name: timetable.seat_labels, variant: coach}
    type: contract
    timing: delayed
  - message: Normalise the chosen seat
    patch:
      - file: web/checkout/order.js
        find: |2
              this.update(await api("PUT", `/api/holds/${heldId()}/seat`, { seat }));
        replace: |2
              const body = { seat: String(Number(seat)) };
              this.update(await api("PUT", `/api/holds/${heldId()}/seat`, body));
    type: data
    alternatives:
      - {type: contract}
    evidence:
      - table: requests
        where: "method = 'PUT'"
        contains:
          - NaN
