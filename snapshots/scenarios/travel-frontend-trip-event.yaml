description: "The planner's event is not composed, so it never leaves the shadow root of the results."
app: travel
journey: guest
template: event-stops-at-shadow-root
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
