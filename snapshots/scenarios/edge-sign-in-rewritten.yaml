description: The edge sends sign-ins to a path that the account service does not have.
app: shop
journey: past-order
template: edge-rewritten-url
split: dev
expect: {fails_at: Sign in}
faults:
  - edge: {url: /api/account/session, rewrite: {/api/account/: /api/account/v2/}}
    type: availability
    alternatives:
      - {type: contract}
