description: Currency reads a feed that stopped years ago. Every answer is a 200, with wrong prices.
app: shop
journey: change-currency
template: stale-feed
split: dev
seed: 759954298
expect: {fails_at: Switch to dollars, shows: $85.44}
faults:
  - flag: {name: currency.feed_source, variant: reference}
    type: data
    hops: 2
    evidence:
      - table: logs
        where: "service = 'currency' AND body LIKE 'Loaded rates of 2022%'"
        contains: ['2022-09-27']
