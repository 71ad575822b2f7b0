description: Delivery quotes take two seconds, well inside every time limit.
app: shop
journey: buy
template: healthy-buy
split: dev
faults:
  - flag: {name: shipping.rating_plan, variant: negotiated}
    decoy: true
