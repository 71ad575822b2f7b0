description: "The account page has only a default slot, so checkout's refund panel is filled and never shown."
app: travel
journey: refund
template: unslotted-element
split: test
expect: {fails_at: Ask for a refund}
faults:
  - message: Simplify the ticket layout
    patch:
      - file: web/account/page.js
        find: |2
                <slot name="aside"></slot>
        replace: |2
                <aside><slot></slot></aside>
    type: contract
    knowable_from: code
    evidence:
      - table: requests
        where: "path = '/ui/account/page.js'"
        contains:
          - <slot></slot>
