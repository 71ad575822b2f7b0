description: Shipping renames the event that the checkout form listens for. Suggestions fail loudly, and do not matter.
app: shop
journey: buy
template: unheard-event-with-decoy
split: dev
expect: {fails_at: Enter the address, shows: working days}
faults:
  - message: Simplify delivery options
    patch:
      - file: web/shipping/options.js
        find: |2
            outlet.dispatchEvent(new CustomEvent("delivery:chosen", { detail: option, bubbles: true }));
        replace: |2
            const event = new CustomEvent("delivery:selected", { detail: option, bubbles: true });
            outlet.dispatchEvent(event);
    type: contract
    evidence:
      - table: requests
        where: "path = '/static/shipping/options.js'"
        contains: ['delivery:selected']
      - table: requests
        where: "path = '/static/checkout/page.js'"
        contains: ['delivery:chosen']
  - edge: {url: /api/recommendations, error: 500}
    decoy: true
