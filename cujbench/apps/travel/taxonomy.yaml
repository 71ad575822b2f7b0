components:
  - name: portal
    description: The thin page that composes the teams' elements, the browser helpers that they share, and the server that delivers every file.
    aliases: [portal-service, shell]
    routes: ["/", "/account", "/checkout", "/api/notice", "/ui/portal/*"]
    code: ["rail/portal/*", "web/index.html", "web/portal/*"]
  - name: planner
    description: The search team's elements in the browser (planner-search, planner-results, planner-trip) and their files.
    aliases: [planner-ui, search]
    routes: ["/ui/planner/*"]
    code: ["web/planner/*"]
  - name: checkout
    description: The booking team's elements in the browser (checkout-order, checkout-seats, checkout-basket, checkout-refund) and their files.
    aliases: [checkout-ui]
    routes: ["/ui/checkout/*"]
    code: ["web/checkout/*"]
  - name: account
    description: The account team's elements in the browser (account-page, account-chip) and their files.
    aliases: [account-ui]
    routes: ["/ui/account/*"]
    code: ["web/account/*"]
  - name: timetable
    description: The service for stations, trains, live running, seat plans and claims on seats.
    aliases: [timetable-service]
    routes: ["/api/stations", "/api/running/*", "/api/seats", "/internal/trains*", "/internal/claims*"]
    code: ["rail/timetable/*"]
    resources: [timetable-db, schedule-a, schedule-b, schedule-c]
  - name: fares
    description: The service that prices offers, quotes and refunds.
    aliases: [fares-service]
    routes: ["/api/offers", "/internal/quotes", "/internal/refund-terms"]
    code: ["rail/fares/*"]
    resources: [fares-cache]
  - name: booking
    description: The service that holds trips, issues tickets and refunds them.
    aliases: [booking-service]
    routes: ["/api/holds*", "/api/tickets", "/api/refunds/*"]
    code: ["rail/booking/*"]
    resources: [booking-db]
  - name: wallet
    description: The service for members, their passes, railcards, credit and points, and all payments.
    aliases: [wallet-service]
    routes: ["/api/passes", "/api/wallet", "/internal/member", "/internal/payments", "/internal/credits", "/internal/points"]
    code: ["rail/wallet/*"]
    resources: [wallet-db, wallet-replica]
  - name: platform
    description: The library that all services share, and the telemetry endpoint.
    aliases: [kit]
    routes: ["/otlp/*"]
    code: ["rail/kit/*", "rail/__init__.py", "README.md"]
