description: Account signs with a key that is not in its keyring. Sign-in works, and orders answers 401 a step later.
app: shop
journey: past-order
template: unknown-signing-key
split: dev
expect: {fails_at: Open the order history, shows: Please sign in}
faults:
  - flag: {name: account.signing_key_id, variant: k9}
    type: auth
    hops: 2
    timing: delayed
    evidence:
      - table: logs
        where: "service = 'account' AND body LIKE '%no verification key%'"
        contains: [no verification key]
