description: Payment waits over a second before it retries a charge, inside every time limit.
app: shop
journey: buy-in-pounds
template: healthy-buy-in-pounds
split: test
faults:
  - flag: {name: payment.retry_backoff_ms, variant: '1200'}
    decoy: true
