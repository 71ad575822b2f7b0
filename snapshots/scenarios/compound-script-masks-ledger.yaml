description: "The checkout's module is missing at the edge, which hides that payment's ledger is full."
app: shop
journey: send-abroad
template: asset-masks-database
split: dev
expect: {fails_at: Go to the checkout}
faults:
  - edge: {url: /static/checkout/page.js, error: 404}
    type: asset
  - flag: {name: payment.db_quota_kb, variant: '1'}
    resource: payment-db
    type: availability
    hops: 3
    evidence:
      - table: spans
        where: "name = 'INSERT payment-db' AND is_error"
        contains: [disk is full]
