description: "The edge strips cookies from searches, so a member gets a guest's fares with a 200."
app: travel
journey: railcard
template: edge-request-header-data
split: test
expect: {fails_at: Find trains, shows: €88.00}
faults:
  - edge: {url: /api/offers, request_header: {cookie: null}}
    type: data
    alternatives:
      - {type: auth}
