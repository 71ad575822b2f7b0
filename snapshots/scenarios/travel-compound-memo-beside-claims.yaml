description: Account shows a stale credit. Purchases fail loudly as claims lapse, but a refund needs no claim.
app: travel
journey: refund
template: memoised-answer-with-decoy
split: test
expect: {fails_at: Confirm the refund, shows: €150.00}
faults:
  - message: Save a call to the wallet
    patch:
      - file: web/account/session.js
        find: |
          export function wallet() {
            return api("GET", "/api/wallet");
        replace: |
          let loaded;

          export async function wallet() {
            return (loaded ??= await api("GET", "/api/wallet"));
    type: data
    evidence:
      - table: requests
        where: "path = '/ui/account/session.js'"
        contains:
          - loaded ??=
  - flag: {name: timetable.claim_ttl_ms, variant: '60'}
    decoy: true
