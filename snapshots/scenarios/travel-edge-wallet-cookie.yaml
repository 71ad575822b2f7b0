description: The edge strips cookies on their way to the wallet, so a member who has just signed in is refused.
app: travel
journey: refund
template: edge-request-header-auth
split: test
expect: {fails_at: Sign in, shows: Please sign in}
faults:
  - edge: {url: /api/wallet, request_header: {cookie: null}}
    type: auth
    alternatives:
      - {type: contract}
