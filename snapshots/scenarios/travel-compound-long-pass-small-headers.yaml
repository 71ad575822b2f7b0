description: "Wallet's passes grow to 1.5 KB, and fares' limit on headers drops to 1 KB. Either alone is harmless."
app: travel
journey: refund
template: large-token-and-header-limit
split: test
expect: {fails_at: Ask for a refund, shows: 'Sorry, we could not do that'}
faults:
  - flag: {name: wallet.pass_claims, variant: full}
    type: contract
    hops: 2
    timing: delayed
  - flag: {name: fares.max_header_bytes, variant: '1024'}
    type: availability
    alternatives:
      - {type: contract}
    hops: 2
    evidence:
      - table: logs
        where: "service = 'fares' AND body LIKE '%status=431%'"
        contains:
          - too large
      - table: changes
        where: "(attributes->>'flag') = 'fares.max_header_bytes'"
