description: Account masks the email that orders looks a customer up by. Every answer is a 200.
app: shop
journey: past-order
template: redacted-lookup-key
split: test
expect: {fails_at: Open the order history, shows: not ordered anything}
faults:
  - message: Keep personal data out of profiles
    patch:
      - file: services/account/profiles.py
        find: |2
              return dict(row)
        replace: |2
              name, _, domain = row["email"].partition("@")
              return {"email": f"{name[0]}***@{domain}", "points": row["points"]}
    type: data
    hops: 2
    knowable_from: code
    evidence:
      - table: requests
        where: "path = '/api/orders' AND status = 200"
        contains: ['[]']
