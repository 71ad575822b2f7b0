description: The refund panel is never shown, which hides that the credit would be stale after it.
app: travel
journey: refund
template: slot-masks-replica-lag
split: test
expect: {fails_at: Ask for a refund}
faults:
  - message: Simplify the ticket layout
    patch:
      - file: web/account/page.js
        find: |2
                <slot name="aside"></slot>
        replace: |2
                <aside><slot></slot></aside>
    type: contract
    knowable_from: code
    evidence:
      - table: requests
        where: "path = '/ui/account/page.js'"
        contains:
          - <slot></slot>
  - flag: {name: wallet.replica_sync_ms, variant: '300000'}
    resource: wallet-replica
    type: data
    alternatives:
      - {layer: backend}
    hops: 2
    evidence:
      - table: spans
        where: "name = 'read balance' AND (attributes->>'replica.age_ms')::BIGINT > 500"
        contains:
          - replica.age_ms
      - table: changes
        where: "(attributes->>'flag') = 'wallet.replica_sync_ms'"
