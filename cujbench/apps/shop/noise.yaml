# Changes that break nothing, alone or together. No edit touches a line that a scenario patches.
least: 4
most: 5
edits: 4
changes:
  - message: Tidy the page handler
    patch:
      - file: services/storefront/api.py
        find: |2
                  response.set_cookie("sid", secrets.token_hex(8), httponly=True, samesite="Lax")
        replace: |2
                  sid = secrets.token_hex(8)
                  response.set_cookie("sid", sid, httponly=True, samesite="Lax")
  - message: Simplify the public settings
    patch:
      - file: services/storefront/api.py
        find: |2
              banner = BANNERS[settings.text("storefront.banner")]
              return web.json_response({"banner": banner})
        replace: |2
              return web.json_response({"banner": BANNERS[settings.text("storefront.banner")]})
  - message: Rework the product cache key
    patch:
      - file: services/catalog/products.py
        find: |2
              return await cache.fetch("products", lambda: db.query("SELECT * FROM products ORDER BY rowid"))
        replace: |2
              sql = "SELECT * FROM products ORDER BY rowid"
              return await cache.fetch("products:all", lambda: db.query(sql))
  - message: Normalise search text
    patch:
      - file: services/catalog/products.py
        find: text.strip().lower()
        replace: '" ".join(text.lower().split())'
  - message: Simplify the stock check
    patch:
      - file: services/catalog/products.py
        find: '"in_stock": row["stock"] > 0,'
        replace: '"in_stock": bool(row["stock"]),'
  - message: Speed up product lookups
    patch:
      - file: services/catalog/api.py
        find: |2
                  rows = [row for row in rows if row["sku"] in skus.split(",")]
        replace: |2
                  wanted = set(skus.split(","))
                  rows = [row for row in rows if row["sku"] in wanted]
  - message: Tidy how a cart is loaded
    patch:
      - file: services/cart/store.py
        find: |
          if row["quantity"]}
              return Cart(cart_id, quantities, sum(row["edits"] for row in rows))
        replace: |
          if row["quantity"] > 0}
              revision = sum(row["edits"] for row in rows)
              return Cart(cart_id, quantities, revision)
  - message: Simplify line totals
    patch:
      - file: services/cart/pricing.py
        find: '{"amount": price["amount"] * quantity, "currency": price["currency"]}'
        replace: '{**price, "amount": quantity * price["amount"]}'
  - message: Tidy quantity checks
    patch:
      - file: services/cart/api.py
        find: 'if not 0 <= quantity <= limit:'
        replace: 'if quantity < 0 or quantity > limit:'
  - message: Price cart lines in a stable order
    patch:
      - file: services/cart/pricing.py
        find: |2
              found = await catalog.get(
                  "/internal/products", skus=",".join(cart.quantities), currency=currency
              )
        replace: |2
              skus = ",".join(sorted(cart.quantities))
              found = await catalog.get("/internal/products", skus=skus, currency=currency)
  - message: Simplify the conversion arithmetic
    patch:
      - file: services/currency/rates.py
        find: major = Decimal(cents) / 100 * rate
        replace: major = (cents * rate).scaleb(-2)
  - message: Rework the rates cache key
    patch:
      - file: services/currency/rates.py
        find: |2
              return await cache.fetch(f"rates:{source}", lambda: _download(source))
        replace: |2
              key = f"EUR:{source}"
              return await cache.fetch(key, lambda: _download(source))
  - message: Tidy the quota window
    patch:
      - file: services/currency/quota.py
        find: |2
              while _served and now - _served[0] > WINDOW:
        replace: |2
              cutoff = now - WINDOW
              while _served and _served[0] < cutoff:
  - message: Tidy delivery options
    patch:
      - file: services/shipping/api.py
        find: '"name": service["code"].capitalize(),'
        replace: '"name": service["code"].title(),'
      - file: services/shipping/api.py
        find: |2
              options = [_option(*pair, currency) for pair in zip(services, amounts, strict=True)]
        replace: |2
              options = [_option(each, amounts[index], currency) for index, each in enumerate(services)]
  - message: Round the weight sent to the carrier
    patch:
      - file: services/shipping/carrier.py
        find: weight=f"{parcel.weight:g}",
        replace: weight=f"{parcel.weight:.3f}",
  - message: Normalise addresses for quotes
    patch:
      - file: services/shipping/api.py
        find: |2
              country, postcode = request.query.get("country", ""), request.query.get("postcode", "")
        replace: |2
              country = request.query.get("country", "").upper()
              postcode = request.query.get("postcode", "").strip()
  - message: Rework the gateway backoff
    patch:
      - file: services/payment/gateway.py
        find: |2
                      await asyncio.sleep(settings.seconds("payment.retry_backoff_ms") * attempt)
        replace: |2
                      backoff = settings.seconds("payment.retry_backoff_ms")
                      await asyncio.sleep(backoff * 2 ** (attempt - 1))
  - message: Lengthen gateway request keys
    patch:
      - file: services/payment/gateway.py
        find: secrets.token_hex(8)
        replace: secrets.token_urlsafe(18)
  - message: Tidy the ledger write
    patch:
      - file: services/payment/api.py
        find: |2
              await db.query("INSERT INTO ledger VALUES (?, ?)", body["order_id"], json.dumps(receipt))
        replace: |2
              entry = (body["order_id"], json.dumps(receipt, sort_keys=True))
              await db.query("INSERT INTO ledger (order_id, receipt) VALUES (?, ?)", *entry)
  - message: Simplify the delivery lookup
    patch:
      - file: services/checkout/order.py
        find: |2
              options: list[Json] = quote["options"]
              for option in options:
                  if option["id"] == form.delivery:
                      return option
        replace: |2
              options: dict[str, Json] = {option["id"]: option for option in quote["options"]}
              if form.delivery in options:
                  return options[form.delivery]
  - message: Tidy the order total
    patch:
      - file: services/checkout/order.py
        find: |2
              amount = cart["subtotal"]["amount"] + delivery["price"]["amount"]
        replace: |2
              amount = sum(part["amount"] for part in (cart["subtotal"], delivery["price"]))
  - message: Tidy the checkout form
    patch:
      - file: services/checkout/api.py
        find: 'order.Form(**{name: body[name].strip() for name in FIELDS})'
        replace: order.Form(*(body[name].strip() for name in FIELDS))
  - message: Simplify the address line
    patch:
      - file: services/orders/worker.py
        find: f"{address['street']}, {address['postcode']}, {address['country']}"
        replace: '", ".join(address[part] for part in ("street", "postcode", "country"))'
  - message: Tidy the customer lookup
    patch:
      - file: services/orders/api.py
        find: |2
              try:
                  profile = await accounts.post("/internal/identify", {"token": request.cookies.get("auth")})
        replace: |2
              token = request.cookies.get("auth", "")
              try:
                  profile = await accounts.post("/internal/identify", {"token": token})
  - message: Tidy token expiry
    patch:
      - file: services/account/tokens.py
        find: |2
              expiry = int(time.time()) + settings.integer("account.session_minutes") * 60
        replace: |2
              lifetime = 60 * settings.integer("account.session_minutes")
              expiry = round(time.time() + lifetime)
  - message: Tolerate spaces in the keyring
    patch:
      - file: services/account/tokens.py
        find: |2
              if key_id not in settings.text("account.keyring").split(","):
        replace: |2
              keyring = {each.strip() for each in settings.text("account.keyring").split(",")}
              if key_id not in keyring:
  - message: Tidy the sign-in handler
    patch:
      - file: services/account/api.py
        find: body["email"].strip().lower()
        replace: body["email"].casefold().strip()
  - message: Simplify suggestion scores
    patch:
      - file: services/recommendation/ranking.py
        find: |2
                  bonus = CATEGORY_WEIGHT if product["category"] == category else 0
                  return bonus - (seen_penalty if product["sku"] in seen else 0)
        replace: |2
                  same_category = int(product["category"] == category)
                  return CATEGORY_WEIGHT * same_category - seen_penalty * (product["sku"] in seen)
  - message: Skip blanks among seen products
    patch:
      - file: services/recommendation/api.py
        find: seen = request.query.get("seen", "").split(",")
        replace: seen = [each for each in request.query.get("seen", "").split(",") if each]
  - message: Tidy the currency picker
    patch:
      - file: web/currency/picker.js
        find: |2
            const pairs = document.cookie.split("; ").map((pair) => pair.split("="));
            return pairs.find(([name]) => name === COOKIE)?.[1] ?? "EUR";
        replace: |2
            const cookies = Object.fromEntries(document.cookie.split("; ").map((pair) => pair.split("=")));
            return cookies[COOKIE] ?? "EUR";
  - message: Simplify recently viewed products
    patch:
      - file: web/recommendation/strip.js
        find: |2
            const others = seen().filter((each) => each !== sku);
            localStorage.setItem(STORAGE_KEY, JSON.stringify([sku, ...others].slice(0, REMEMBERED)));
        replace: |2
            const latest = [...new Set([sku, ...seen()])];
            localStorage.setItem(STORAGE_KEY, JSON.stringify(latest.slice(0, REMEMBERED)));
  - message: Tidy the cart badge
    patch:
      - file: web/cart/badge.js
        find: |2
            #show(cart) {
              this.#count.textContent = cart.count;
        replace: |2
            #show({ count }) {
              this.#count.textContent = count > 99 ? "99+" : count;
  - message: Tidy the account link
    patch:
      - file: web/shell/main.js
        find: localStorage.getItem("hearth.email") !== null
        replace: Boolean(localStorage.getItem("hearth.email"))
  - message: Tidy the checkout totals
    patch:
      - file: web/checkout/page.js
        find: '{ amount: cart.subtotal.amount + price.amount, currency: price.currency }'
        replace: '{ ...price, amount: price.amount + cart.subtotal.amount }'
  - message: Trim the search query
    patch:
      - file: web/catalog/listing.js
        find: new URLSearchParams(location.search).get("q");
        replace: new URL(location.href).searchParams.get("q")?.trim();
  - message: Tidy order polling
    patch:
      - file: web/orders/order.js
        find: for (let poll = 0; poll < MAX_POLLS; poll++) {
        replace: for (let left = MAX_POLLS; left > 0; left--) {
  - message: Simplify the payment picker
    patch:
      - file: web/payment/methods.js
        find: 'methods.map(({ id, label }) => h("option", { value: id }, label));'
        replace: methods.map((method) => new Option(method.label, method.id));
  - flag: {name: storefront.banner, variant: repairs}
  - flag: {name: catalog.page_size, variant: '16'}
  - flag: {name: catalog.cache_ttl_ms, variant: '1500'}
  - flag: {name: catalog.db_pool_size, variant: '6'}
  - flag: {name: catalog.db_quota_kb, variant: '32768'}
  - flag: {name: catalog.upstream_timeout_ms, variant: '2800'}
  - flag: {name: cart.cache_ttl_ms, variant: '120000'}
  - flag: {name: cart.db_pool_size, variant: '4'}
  - flag: {name: cart.db_quota_kb, variant: '16384'}
  - flag: {name: cart.max_line_quantity, variant: '5'}
  - flag: {name: cart.upstream_timeout_ms, variant: '3200'}
  - flag: {name: checkout.upstream_timeout_ms, variant: '4200'}
  - flag: {name: checkout.quote_timeout_ms, variant: '3800'}
  - flag: {name: payment.gateway_api_version, variant: '2025-10-15'}
  - flag: {name: payment.max_attempts, variant: '2'}
  - flag: {name: payment.retry_backoff_ms, variant: '250'}
  - flag: {name: payment.db_pool_size, variant: '1'}
  - flag: {name: payment.db_quota_kb, variant: '32768'}
  - flag: {name: shipping.rating_plan, variant: contract-eu}
  - flag: {name: shipping.handling_days, variant: '2'}
  - flag: {name: shipping.upstream_timeout_ms, variant: '15000'}
  - flag: {name: currency.feed_source, variant: central-bank-eu2}
  - flag: {name: currency.cache_ttl_ms, variant: '2000'}
  - flag: {name: currency.requests_per_minute, variant: '1200'}
  - flag: {name: recommendation.max_results, variant: '4'}
  - flag: {name: recommendation.seen_penalty, variant: '5'}
  - flag: {name: recommendation.upstream_timeout_ms, variant: '3000'}
  - flag: {name: account.signing_key_id, variant: k8}
  - flag: {name: account.keyring, variant: 'k7,k8'}
  - flag: {name: account.session_minutes, variant: '30'}
  - flag: {name: account.db_pool_size, variant: '2'}
  - flag: {name: orders.queue_delivery_delay_ms, variant: '100'}
  - flag: {name: orders.queue_batch_size, variant: '2'}
  - flag: {name: orders.history_limit, variant: '5'}
  - flag: {name: orders.db_pool_size, variant: '2'}
  - flag: {name: orders.db_quota_kb, variant: '131072'}
  - {deploy: currency, message: Update dependencies}
  - {deploy: checkout, message: Rebuild on the new base image}
  - {deploy: catalog, message: Update dependencies}
  - {deploy: orders, message: Rebuild on the new base image}
  - {deploy: payment, message: Renew the client certificate}
