description: "The seat map's module is cut short, which hides that wallet's database is read-only."
app: travel
journey: guest
template: cut-asset-masks-read-only
split: test
expect: {fails_at: Choose the express}
faults:
  - edge: {url: /ui/checkout/seats.js, body: truncated}
    type: asset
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
