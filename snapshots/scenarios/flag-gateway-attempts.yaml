description: Payment no longer retries, so a Mastercard's passing 504 fails the order. Visa works.
app: shop
journey: send-abroad
template: retries-switched-off
split: test
seed: 1013217389
expect: {fails_at: Pay by Mastercard, shows: Something went wrong on our side}
faults:
  - flag: {name: payment.max_attempts, variant: '1'}
    type: availability
    hops: 2
    timing: intermittent
    evidence:
      - table: logs
        where: "service = 'payment' AND severity = 'ERROR' AND body LIKE '%answered 504%'"
        contains: ['504']
      - table: changes
        where: "(attributes->>'flag') = 'payment.max_attempts'"
        contains: [payment.max_attempts]
