description: Payment waits five seconds before a retry that works. Checkout has given up by then.
app: shop
journey: buy-in-pounds
template: long-retry-backoff
split: test
expect: {fails_at: Pay by Mastercard, shows: Something went wrong on our side}
faults:
  - flag: {name: payment.retry_backoff_ms, variant: '5000'}
    type: latency
    hops: 2
    timing: intermittent
    evidence:
      - table: spans
        where: "service = 'payment' AND name = 'POST /internal/charges' AND duration_ms > 4500"
      - table: changes
        where: "(attributes->>'flag') = 'payment.retry_backoff_ms'"
        contains: [payment.retry_backoff_ms]
