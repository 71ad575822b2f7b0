description: The edge strips the header that proves where a hold came from.
app: travel
journey: railcard
template: edge-request-header-auth
split: test
expect: {fails_at: Choose the express, shows: Please reload}
faults:
  - edge: {url: /api/holds, method: POST, request_header: {x-xsrf-token: null}}
    type: auth
    alternatives:
      - {type: contract}
    evidence:
      - table: logs
        where: "body LIKE 'origin.unproven%'"
        contains:
          - header=absent
