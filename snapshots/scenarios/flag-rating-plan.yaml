description: Shipping moves to a rating plan that takes the carrier nine seconds.
app: shop
journey: buy
template: slow-partner
split: dev
expect: {fails_at: Enter the address, shows: taking too long}
faults:
  - flag: {name: shipping.rating_plan, variant: spot}
    type: latency
    evidence:
      - table: spans
        where: "service = 'shipping' AND name = 'GET carrier-api' AND duration_ms > 4500"
