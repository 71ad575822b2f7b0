description: Tokens expire as they are issued. Sign-in works, and orders answers 401 a step later.
app: shop
journey: past-order
template: token-expires-at-once
split: test
expect: {fails_at: Open the order history, shows: Please sign in}
faults:
  - flag: {name: account.session_minutes, variant: '0'}
    type: auth
    hops: 2
    timing: delayed
    evidence:
      - table: logs
        where: "service = 'account' AND body LIKE 'Token not accepted: expired%'"
        contains: [expired]
