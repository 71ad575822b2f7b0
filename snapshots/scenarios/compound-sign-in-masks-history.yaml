description: Sign-in waits eight seconds for the CRM, which hides that the history is limited to no rows.
app: shop
journey: past-order
template: awaited-job-masks-limit
split: test
expect: {fails_at: Sign in, shows: taking too long}
faults:
  - message: Have fresh points at sign-in
    patch:
      - file: services/account/api.py
        find: import read_json, spawn
        replace: import read_json
      - file: services/account/api.py
        find: |2
              spawn(profiles.sync_points(account_id))
        replace: |2
              await profiles.sync_points(account_id)
    type: latency
    evidence:
      - table: spans
        where: "service = 'account' AND name = 'POST /api/account/session' AND duration_ms > 7000"
  - flag: {name: orders.history_limit, variant: '0'}
    type: data
