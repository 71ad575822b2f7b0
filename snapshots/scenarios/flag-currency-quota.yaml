description: "Currency's quota is too small. It refuses quietly, while the catalog logs errors and answers 502."
app: shop
journey: change-currency
template: service-quota
split: dev
seed: 1073058995
expect: {fails_at: Switch to dollars, shows: Something went wrong on our side}
faults:
  - flag: {name: currency.requests_per_minute, variant: '5'}
    type: rate_limit
    hops: 2
    evidence:
      - table: spans
        where: "service = 'currency' AND http_status = 429"
        contains: ['429']
