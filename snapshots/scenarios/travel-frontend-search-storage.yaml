description: The planner keeps the search in localStorage. Two steps later, checkout finds none and holds one place on Monday.
app: travel
journey: pair
template: other-storage-area
split: test
expect: {fails_at: Choose the express, shows: 'Passengers: 1'}
faults:
  - message: Remember the last search
    patch:
      - file: web/planner/search.js
        find: |2
              sessionStorage.setItem("planner.search", JSON.stringify(search));
        replace: |2
              localStorage.setItem("planner.search", JSON.stringify(search));
    type: contract
    timing: delayed
    knowable_from: code
    evidence:
      - table: storage
        where: "key = 'planner.search' AND kind = 'local'"
      - table: requests
        where: "path = '/ui/checkout/order.js'"
        contains:
          - sessionStorage.getItem
