description: "The planner moves to an inline click handler, and the portal's policy forbids those. Either alone is harmless."
app: travel
journey: railcard
template: inline-handler-and-strict-policy
split: test
expect: {fails_at: Choose the express}
faults:
  - flag: {name: portal.content_policy, variant: strict}
    type: contract
    timing: delayed
  - message: Simplify the trip card
    patch:
      - file: web/planner/results.js
        find: |2-
            connectedCallback() {
              this.when("click", ".choose", () => this.choose());
            }

            show(
        replace: '  show('
      - file: web/planner/results.js
        find: <button class="choose">
        replace: <button class="choose" onclick="this.getRootNode().host.choose()">
    type: contract
    alternatives:
      - {type: availability}
    evidence:
      - table: console
        where: "text LIKE '%script-src-attr%'"
        contains:
          - script-src-attr
