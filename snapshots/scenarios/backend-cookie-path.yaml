description: Account scopes its cookie to its own routes, so the browser keeps it from orders.
app: shop
journey: past-order
template: cookie-scope
split: test
expect: {fails_at: Open the order history, shows: Please sign in}
faults:
  - message: Tighten the session cookie
    patch:
      - file: services/account/api.py
        find: |
          log = logging.getLogger(__name__)
        replace: |
          COOKIE_PATH = "/api/account"

          log = logging.getLogger(__name__)
      - file: services/account/api.py
        find: |2
              response.set_cookie("auth", tokens.issue(account_id), httponly=True, samesite="Lax")
        replace: |2
              token = tokens.issue(account_id)
              response.set_cookie("auth", token, path=COOKIE_PATH, httponly=True, samesite="Lax")
      - file: services/account/api.py
        find: response.del_cookie("auth")
        replace: response.del_cookie("auth", path=COOKIE_PATH)
    type: contract
    alternatives:
      - {type: auth}
    hops: 2
    timing: delayed
    evidence:
      - table: requests
        where: "path = '/api/account/session'"
        contains: [Path=/api/account]
