source: src
frontend: ["web/*"]
taxonomy: taxonomy.yaml
flags: flags.json
noise: noise.yaml
mask: false

env:
  FLAGS_FILE: ${flags}
  DATA_DIR: ${data}
  TOKEN_SEED: "${seed}"
  OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE: delta
  ACCOUNT_URL: http://127.0.0.1:${port:account}
  CART_URL: http://127.0.0.1:${port:cart}
  CATALOG_URL: http://127.0.0.1:${port:catalog}
  CURRENCY_URL: http://127.0.0.1:${port:currency}
  PAYMENT_URL: http://127.0.0.1:${port:payment}
  SHIPPING_URL: http://127.0.0.1:${port:shipping}
  CARD_GATEWAY_URL: http://127.0.0.1:${port:partners}/gateway
  CARRIER_API_URL: http://127.0.0.1:${port:partners}/carrier
  CRM_URL: http://127.0.0.1:${port:partners}/crm
  FX_FEED_URL: http://127.0.0.1:${port:partners}/fx

processes:
  storefront:
    command: ["${python}", -m, services.storefront]
    env: {PORT: "${port:storefront}", SERVICE_VERSION: "${revision}"}
    ready: http://127.0.0.1:${port:storefront}/healthz
    code: ["services/storefront/*", "web/*"]
  catalog:
    command: ["${python}", -m, services.catalog]
    env: {PORT: "${port:catalog}", SERVICE_VERSION: "${revision}"}
    ready: http://127.0.0.1:${port:catalog}/healthz
    code: ["services/catalog/*"]
  cart:
    command: ["${python}", -m, services.cart]
    env: {PORT: "${port:cart}", SERVICE_VERSION: "${revision}"}
    ready: http://127.0.0.1:${port:cart}/healthz
    code: ["services/cart/*"]
  checkout:
    command: ["${python}", -m, services.checkout]
    env: {PORT: "${port:checkout}", SERVICE_VERSION: "${revision}"}
    ready: http://127.0.0.1:${port:checkout}/healthz
    code: ["services/checkout/*"]
  payment:
    command: ["${python}", -m, services.payment]
    env: {PORT: "${port:payment}", SERVICE_VERSION: "${revision}"}
    ready: http://127.0.0.1:${port:payment}/healthz
    code: ["services/payment/*"]
  shipping:
    command: ["${python}", -m, services.shipping]
    env: {PORT: "${port:shipping}", SERVICE_VERSION: "${revision}"}
    ready: http://127.0.0.1:${port:shipping}/healthz
    code: ["services/shipping/*"]
  currency:
    command: ["${python}", -m, services.currency]
    env: {PORT: "${port:currency}", SERVICE_VERSION: "${revision}"}
    ready: http://127.0.0.1:${port:currency}/healthz
    code: ["services/currency/*"]
  recommendation:
    command: ["${python}", -m, services.recommendation]
    env: {PORT: "${port:recommendation}", SERVICE_VERSION: "${revision}"}
    ready: http://127.0.0.1:${port:recommendation}/healthz
    code: ["services/recommendation/*"]
  account:
    command: ["${python}", -m, services.account]
    env: {PORT: "${port:account}", SERVICE_VERSION: "${revision}"}
    ready: http://127.0.0.1:${port:account}/healthz
    code: ["services/account/*"]
  orders:
    command: ["${python}", -m, services.orders]
    env: {PORT: "${port:orders}", SERVICE_VERSION: "${revision}"}
    ready: http://127.0.0.1:${port:orders}/healthz
    code: ["services/orders/*"]
  partners:
    command: ["${python}", "${app}/partners.py"]
    env: {PORT: "${port:partners}"}
    ready: http://127.0.0.1:${port:partners}/healthz

origins:
  https://shop.example:
    routes:
      /api/account: http://127.0.0.1:${port:account}
      /api/cart: http://127.0.0.1:${port:cart}
      /api/checkout: http://127.0.0.1:${port:checkout}
      /api/currencies: http://127.0.0.1:${port:currency}
      /api/orders: http://127.0.0.1:${port:orders}
      /api/payment: http://127.0.0.1:${port:payment}
      /api/products: http://127.0.0.1:${port:catalog}
      /api/recommendations: http://127.0.0.1:${port:recommendation}
      /api/search: http://127.0.0.1:${port:catalog}
      /api/shipping: http://127.0.0.1:${port:shipping}
      /media: http://127.0.0.1:${port:catalog}
      /: http://127.0.0.1:${port:storefront}
      /otlp: telemetry

traffic:
  command: ["${python}", "${app}/traffic.py", "${edge}", "${seed}"]
  before_s: 5
  after_s: 3
