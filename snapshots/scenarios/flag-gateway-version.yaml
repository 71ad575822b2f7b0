description: "Payment asks the card gateway for a retired API version. The browser sees checkout's 502."
app: shop
journey: buy
template: retired-api-version
split: dev
expect: {fails_at: Place the order, shows: Something went wrong on our side}
faults:
  - flag: {name: payment.gateway_api_version, variant: '2025-01-31'}
    type: availability
    alternatives:
      - {type: contract}
    hops: 2
    evidence:
      - table: logs
        where: "service = 'payment' AND body LIKE '%answered 410%'"
        contains: ['410']
