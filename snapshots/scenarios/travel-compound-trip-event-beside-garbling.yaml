description: "The planner's event stays in a shadow root. Live running is garbled too, and does not matter."
app: travel
journey: pair
template: uncomposed-event-with-decoy
split: test
expect: {fails_at: Choose the express}
faults:
  - message: Simplify how a trip is chosen
    patch:
      - file: web/planner/results.js
        find: |2
              this.tell("trip:chosen", this.choice);
        replace: |2
              this.dispatchEvent(new CustomEvent("trip:chosen", { detail: this.choice, bubbles: true }));
    type: contract
    alternatives:
      - {type: availability}
    evidence:
      - table: requests
        where: "path = '/ui/planner/results.js'"
        contains:
          - 'detail: this.choice, bubbles: true }'
  - edge: {url: /api/running/*, body: invalid}
    decoy: true
    type: data
