description: Wallet no longer admits fares, which logs errors and sells at the full fare with a 200.
app: travel
journey: railcard
template: caller-not-allowed
split: test
expect: {fails_at: Find trains, shows: €88.00}
faults:
  - flag: {name: wallet.callers, variant: 'booking,portal'}
    type: auth
    hops: 2
    evidence:
      - table: logs
        where: "service = 'wallet' AND body LIKE '%status=403%'"
        contains:
          - caller fares is not allowed
