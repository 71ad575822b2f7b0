description: "Wallet's ledger now subtracts what it is given, and refunds were not changed to match. Every answer is a 200."
app: travel
journey: refund
template: flipped-sign
split: test
seed: 60400
expect: {fails_at: Confirm the refund, shows: €122.28}
faults:
  - message: Keep amounts positive in the ledger
    patch:
      - file: rail/wallet/ledger.py
        find: method, -cents)
        replace: method, cents)
      - file: rail/wallet/ledger.py
        find: credit = credit + ?
        replace: credit = credit - ?
    type: data
    hops: 2
    evidence:
      - table: spans
        where: "(attributes->>'db.query.text') LIKE '%credit - ?%'"
        contains:
          - credit - ?
