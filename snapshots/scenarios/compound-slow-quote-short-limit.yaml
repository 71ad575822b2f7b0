description: "Quotes slow to two seconds, and checkout's limit for them drops to 1.2. Either alone is harmless."
app: shop
journey: send-abroad
template: slow-peer-and-short-timeout
split: dev
expect: {fails_at: Pay by Mastercard, shows: Something went wrong on our side}
faults:
  - flag: {name: shipping.rating_plan, variant: negotiated}
    type: latency
    hops: 2
    evidence:
      - table: spans
        where: "service = 'shipping' AND name = 'GET carrier-api' AND duration_ms > 1700"
  - flag: {name: checkout.quote_timeout_ms, variant: '1200'}
    type: availability
    evidence:
      - table: logs
        where: "service = 'checkout' AND body LIKE '%no answer in 1.2s%'"
        contains: [1.2s]
