description: Every delivery option is marked as checked, so express is sent while the total shows standard.
app: shop
journey: buy
template: wrong-default-choice
split: test
expect: {fails_at: Place the order, shows: €77.90}
faults:
  - message: Tidy the delivery choices
    patch:
      - file: web/shipping/options.js
        find: |2
            const radio = { type: "radio", name: "delivery", value: option.id, checked: index === 0 };
        replace: |2
            const checked = index === 0 ? true : null;
            const radio = { type: "radio", name: "delivery", value: option.id, checked };
    type: data
    hops: 1
    timing: delayed
    evidence:
      - table: requests
        where: "path = '/api/checkout'"
        contains: [express]
      - table: requests
        where: "path = '/static/shipping/options.js'"
        contains: ['true : null']
