description: "The portal's helper takes all that follows xsrf= as the token. That works until a member's cookie follows it."
app: travel
journey: railcard
template: greedy-cookie-parse
split: test
expect: {fails_at: Choose the express, shows: Please reload}
faults:
  - message: Simplify the request headers
    patch:
      - file: web/portal/api.js
        find: |2
              headers["x-xsrf-token"] = cookie("xsrf") ?? "";
        replace: |2
              const [, token = ""] = document.cookie.split("xsrf=");
              headers["x-xsrf-token"] = token;
    type: data
    alternatives:
      - {type: contract}
    timing: delayed
    evidence:
      - table: requests
        where: "path = '/api/holds'"
        contains:
          - x-xsrf-token
      - table: requests
        where: "path = '/ui/portal/api.js'"
        contains:
          - const [, token
