description: The edge gives the page a content security policy that forbids calls to the shop's own API.
app: shop
journey: two-products
template: edge-header-contract
split: test
seed: 1172025861
expect: {fails_at: Open the mug, shows: could not reach the shop, console: Content Security Policy}
faults:
  - edge: {url: /products/*, header: {content-security-policy: 'connect-src https://api.shop.example'}}
    type: contract
    alternatives:
      - {type: availability}
    evidence:
      - table: console
        where: "text LIKE '%connect-src%'"
        contains: [connect-src]
