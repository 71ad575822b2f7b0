description: The edge drops the cookie from a good sign-in. Orders answers 401 a step later.
app: shop
journey: second-try
template: edge-header-auth
split: test
expect: {fails_at: Open the order history, shows: Please sign in}
faults:
  - edge: {url: /api/account/session, method: POST, header: {set-cookie: null}}
    type: auth
    alternatives:
      - {type: contract}
      - {type: data}
    hops: 1
