description: "The edge replaces the page's content policy with one that forbids its own API."
app: travel
journey: guest
template: edge-header-contract
split: test
expect: {fails_at: Open the site}
faults:
  - edge: {url: /, header: {content-security-policy: 'connect-src https://api.rail.example'}}
    type: contract
    evidence:
      - table: console
        where: "text LIKE '%connect-src%'"
        contains:
          - connect-src
