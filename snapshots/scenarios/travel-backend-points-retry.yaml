description: Booking retries the points that a guest can never get, with pauses, and answers after the page has given up.
app: travel
journey: guest
template: retry-of-a-refusal
split: test
expect: {fails_at: Pay by card, shows: 'Sorry, we could not do that'}
faults:
  - message: Make points more reliable
    patch:
      - file: rail/booking/routes.py
        find: |
          import secrets
        replace: |
          import secrets
          import time
      - file: rail/booking/routes.py
        find: |2
              try:
                  ask("wallet", "POST", "/internal/points", {"points": cents // 100}, token)
              except PeerError as error:
                  log("ERROR", "points.not_awarded", error)
        replace: |2
              for pause in (1, 2, 2):
                  try:
                      ask("wallet", "POST", "/internal/points", {"points": cents // 100}, token)
                      return
                  except PeerError as error:
                      log("ERROR", "points.not_awarded", error)
                      time.sleep(pause)
    type: latency
    evidence:
      - table: spans
        where: "name = 'POST /api/tickets' AND duration_ms > 4900"
