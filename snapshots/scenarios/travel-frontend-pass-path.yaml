description: The pass is kept in a cookie for /account alone, so no call to the API carries it.
app: travel
journey: refund
template: cookie-scope
split: test
expect: {fails_at: Sign in, shows: Please sign in}
faults:
  - message: Narrow the member cookie
    patch:
      - file: web/account/session.js
        find: |2
            document.cookie = `member=${pass}; Path=/; Secure; SameSite=Lax`;
        replace: |2
            document.cookie = `member=${pass}; Path=${location.pathname}; Secure; SameSite=Strict`;
    type: contract
    evidence:
      - table: storage
        where: "key = 'member'"
        contains:
          - /account
      - table: requests
        where: "path = '/ui/account/session.js'"
        contains:
          - Path=${location.pathname}
