description: "The seat map listens on its host, where a click's target is the host itself. It sends no seat, and booking answers 500."
app: travel
journey: guest
template: retargeted-event
split: test
expect: {fails_at: Reserve seat 12, shows: 'Sorry, we could not do that'}
faults:
  - message: "Simplify the seat map's clicks"
    patch:
      - file: web/checkout/seats.js
        find: |2
              this.when("click", "[data-seat]", (button) => this.pick(button));
        replace: |2
              this.addEventListener("click", (event) => this.pick(event.target));
      - file: web/checkout/seats.js
        find: |2
              const seat = button.dataset.seat;
              if (!seat) return;
        replace: |2
              const { seat } = button.dataset;
    type: data
    alternatives:
      - {type: contract}
    evidence:
      - table: requests
        where: "method = 'PUT'"
        contains:
          - 'null'
      - table: requests
        where: "path = '/ui/checkout/seats.js'"
        contains:
          - this.pick(event.target)
