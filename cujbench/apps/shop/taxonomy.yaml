components:
  - name: storefront
    description: The page shell (header, router, styles, shared browser helpers) and the server that delivers it.
    aliases: [storefront-service, shell, web]
    routes: ["/", "/search", "/products/*", "/cart", "/checkout", "/sign-in", "/orders*", "/api/config", "/static/shell/*"]
    code: ["services/storefront/*", "web/index.html", "web/shell/*"]
  - name: catalog
    description: Products, search, photos and stock, with the listing and product pages.
    aliases: [catalog-service, product-catalog]
    routes: ["/api/products*", "/api/search", "/media/*", "/internal/products", "/internal/reservations", "/static/catalog/*"]
    code: ["services/catalog/*", "web/catalog/*"]
    resources: [catalog-db, catalog-cache]
  - name: cart
    description: What each shopper has picked, with the cart page and the header's cart badge.
    aliases: [cart-service]
    routes: ["/api/cart*", "/internal/carts/*", "/static/cart/*"]
    code: ["services/cart/*", "web/cart/*"]
    resources: [cart-db, cart-cache]
  - name: checkout
    description: Placing an order, with the checkout form.
    aliases: [checkout-service]
    routes: ["/api/checkout", "/static/checkout/*"]
    code: ["services/checkout/*", "web/checkout/*"]
  - name: payment
    description: Charges and their ledger, the link to the outside card-gateway, and the payment method picker.
    aliases: [payment-service, payments, card-gateway]
    routes: ["/api/payment/*", "/internal/charges", "/static/payment/*"]
    code: ["services/payment/*", "web/payment/*"]
    resources: [payment-db]
  - name: shipping
    description: Delivery quotes, the link to the outside carrier-api, and the delivery options in the form.
    aliases: [shipping-service, carrier-api]
    routes: ["/api/shipping/*", "/internal/quotes", "/static/shipping/*"]
    code: ["services/shipping/*", "web/shipping/*"]
  - name: currency
    description: Conversion of prices, the link to the outside fx-feed, and the header's currency picker.
    aliases: [currency-service, fx-feed]
    routes: ["/api/currencies", "/internal/convert", "/static/currency/*"]
    code: ["services/currency/*", "web/currency/*"]
    resources: [currency-cache]
  - name: recommendation
    description: Suggested products, with the strip that shows them on the product and cart pages.
    aliases: [recommendation-service, recommendations]
    routes: ["/api/recommendations", "/static/recommendation/*"]
    code: ["services/recommendation/*", "web/recommendation/*"]
  - name: account
    description: Sign-in, session tokens and profiles, the link to the outside crm, and the sign-in page.
    aliases: [account-service, accounts, crm]
    routes: ["/api/account/*", "/internal/identify", "/static/account/*"]
    code: ["services/account/*", "web/account/*"]
    resources: [account-db]
  - name: orders
    description: The queue of placed orders, the worker that confirms them, and the order and history pages.
    aliases: [orders-service, order, order-worker]
    routes: ["/api/orders*", "/static/orders/*"]
    code: ["services/orders/*", "web/orders/*"]
    resources: [orders-db, order-queue]
  - name: platform
    description: The library that all services share, and the telemetry endpoint.
    aliases: [common]
    routes: ["/otlp/*"]
    code: ["services/common/*", "services/__init__.py", "README.md"]
