description: "Wallet's database is opened read-only. The browser sees booking's 500."
app: travel
journey: guest
template: read-only-database
split: test
expect: {fails_at: Pay by card, shows: 'Sorry, we could not do that'}
faults:
  - flag: {name: wallet.db_open_mode, variant: ro}
    resource: wallet-db
    type: availability
    alternatives:
      - {layer: backend}
    hops: 2
    evidence:
      - table: spans
        where: "service = 'wallet' AND is_error AND name LIKE 'wallet-db %'"
        contains:
          - readonly database
