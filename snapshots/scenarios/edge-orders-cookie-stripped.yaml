description: The browser sends its token, and the edge takes the cookies off the request.
app: shop
journey: past-order
template: edge-request-header-auth
split: test
expect: {fails_at: Open the order history, shows: Please sign in}
faults:
  - edge: {url: /api/orders*, request_header: {cookie: null}}
    type: auth
    evidence:
      - table: logs
        where: "service = 'account' AND body LIKE 'Token not accepted%'"
        contains: [malformed]
