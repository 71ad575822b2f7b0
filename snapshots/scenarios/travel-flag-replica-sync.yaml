description: "Wallet's replica is synced every five minutes, so the credit is stale after a refund. Every answer is a 200."
app: travel
journey: refund
template: replica-lag
split: test
expect: {fails_at: Confirm the refund, shows: €150.00}
faults:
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
