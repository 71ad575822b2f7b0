description: Wallet counts every lookup of a member as an attempt at the PIN. The sixth is the payment, and booking answers 500.
app: travel
journey: railcard
template: lockout-counts-reads
split: test
expect: {fails_at: Pay with credit, shows: 'Sorry, we could not do that'}
faults:
  - message: Count attempts in one place
    patch:
      - file: rail/wallet/members.py
        find: |
          def sign_in(number: str, pin: str) -> str:
              _count_attempt(number)
        replace: |
          def sign_in(number: str, pin: str) -> str:
      - file: rail/wallet/members.py
        find: |
          def _find(number: str) -> Json:
        replace: |
          def _find(number: str) -> Json:
              _count_attempt(number)
    type: rate_limit
    hops: 2
    timing: delayed
    evidence:
      - table: spans
        where: "service = 'wallet' AND http_status = 429"
