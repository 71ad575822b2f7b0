description: The edge answers a hold with the very 500 that booking sends when a peer fails.
app: travel
journey: pair
template: edge-server-error
split: dev
expect: {fails_at: Choose the express}
faults:
  - edge: {url: /api/holds, method: POST, error: 500, error_body: {detail: 'Sorry, we could not do that just now.'}}
    knowable_from: full
