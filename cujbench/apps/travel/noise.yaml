# Changes that break nothing. No edit touches a line that a scenario patches.
least: 4
most: 5
edits: 5
changes:
  - message: Tidy the page handler
    patch:
      - file: rail/portal/routes.py
        find: |2
                  headers["Set-Cookie"] = f"xsrf={secrets.token_hex(8)}; Path=/; SameSite=Strict"
        replace: |2
                  token = secrets.token_hex(8)
                  headers["Set-Cookie"] = f"xsrf={token}; Path=/; SameSite=Lax"
  - message: Simplify how cookies are read
    patch:
      - file: web/portal/api.js
        find: |2
            const pair = document.cookie.split("; ").find((each) => each.startsWith(`${name}=`));
            return pair?.slice(name.length + 1);
        replace: |2
            return document.cookie.match(new RegExp(`(?:^|; )${name}=([^;]*)`))?.[1];
  - message: Rework which elements are shown
    patch:
      - file: web/portal/page.js
        find: |2
              element.hidden = !element.dataset.paths.split(" ").includes(location.pathname);
        replace: |2
              const paths = new Set(element.dataset.paths.split(" "));
              element.toggleAttribute("hidden", !paths.has(location.pathname));
  - message: Tidy how the search is read
    patch:
      - file: web/planner/search.js
        find: |2
              const search = Object.fromEntries(new FormData(form));
              search.passengers = Number(search.passengers);
        replace: |2
              const { passengers, ...trip } = Object.fromEntries(new FormData(form));
              const search = { ...trip, passengers: parseInt(passengers, 10) };
  - message: Simplify the offers query
    patch:
      - file: web/planner/results.js
        find: |2
              const query = new URLSearchParams({ from: search.from, to: search.to, day: search.day, class: travelClass });
        replace: |2
              const { from, to, day } = search;
              const query = new URLSearchParams({ from, to, day });
              query.set("class", travelClass);
  - message: Draw the trips in one pass
    patch:
      - file: web/planner/results.js
        find: |2
              for (const offer of offers) this.find(`#${offer.id}`).show(offer, travelClass);
        replace: |2
              const trips = this.shadowRoot.querySelectorAll("planner-trip");
              trips.forEach((trip, index) => trip.show(offers[index], travelClass));
  - message: "Tidy the basket's storage"
    patch:
      - file: web/checkout/basket.js
        find: |2
            if (id) sessionStorage.setItem(KEY, id);
            else sessionStorage.removeItem(KEY);
        replace: |2
            sessionStorage.removeItem(KEY);
            if (id) sessionStorage[KEY] = id;
  - message: Simplify the order summary
    patch:
      - file: web/checkout/order.js
        find: |2
            update(hold) {
              this.find("#seat").textContent = hold.seat ? `Seat ${hold.seat}` : "No seat reserved";
              this.find("#total").textContent = euros(hold.total);
        replace: |2
            update({ seat, total }) {
              this.find("#seat").textContent = seat ? `Seat ${seat}` : "No seat reserved";
              this.find("#total").textContent = euros(total);
  - message: Tidy the refund panel
    patch:
      - file: web/checkout/refund.js
        find: |2
              this.hear("refund:asked", ({ reference }) => this.offer(reference));
        replace: |2
              this.hear("refund:asked", (ticket) => this.offer(ticket.reference));
  - message: Simplify the sign-in form
    patch:
      - file: web/account/page.js
        find: |2
                await signIn(this.find("#number").value, this.find("#pin").value);
        replace: |2
                const [number, pin] = ["#number", "#pin"].map((id) => this.find(id).value.trim());
                await signIn(number, pin);
  - message: Rework the reload after a booking
    patch:
      - file: web/account/page.js
        find: |2
              this.hear("booking:changed", () => signedIn() && this.load());
        replace: |2
              this.hear("booking:changed", async () => {
                if (signedIn()) await this.load();
              });
  - message: Tidy the session helpers
    patch:
      - file: web/account/session.js
        find: |2
            return Boolean(cookie("member"));
        replace: |2
            const pass = cookie("member") ?? "";
            return pass.includes(".");
  - message: Simplify the lookup of a train
    patch:
      - file: rail/timetable/schedule.py
        find: |2
              found = _select("SELECT * FROM trains WHERE id = ?", train)
              if not found:
                  raise RefusalError(404, "We do not know that train.")
              return found[0]
        replace: |2
              for found in _select("SELECT * FROM trains WHERE id = ? LIMIT 1", train):
                  return found
              raise RefusalError(404, "We do not know that train.")
  - message: Rework the age of a claim
    patch:
      - file: rail/timetable/seating.py
        find: |2
              oldest = time.time() - option("claim_ttl_ms") / 1000
        replace: |2
              now_ms = time.time() * 1000
              oldest = (now_ms - option("claim_ttl_ms")) / 1000
  - message: Speed up the seat plan
    patch:
      - file: rail/timetable/seating.py
        find: |2
              taken = {row["seat"] for row in rows}
        replace: |2
              taken = frozenset(row["seat"] for row in rows if row["seat"])
  - message: Tidy the refund terms
    patch:
      - file: rail/fares/tariff.py
        find: |2
              fee = paid * REFUND_FEE_PERCENT[train["brand"]] // 100
              return {"fee": fee, "refund": paid - fee}
        replace: |2
              percent = REFUND_FEE_PERCENT[train["brand"]]
              back = paid - paid * percent // 100
              return {"fee": paid - back, "refund": back}
  - message: Rework the fare cache key
    patch:
      - file: rail/fares/tariff.py
        find: |2
              key = f"{train['id']}/{day}/{travel_class}"
        replace: |2
              key = ":".join([day, travel_class, train["id"]])
  - message: Simplify the railcard discount
    patch:
      - file: rail/fares/routes.py
        find: |2
              percent_off = card["percent_off"] if card else 0
        replace: |2
              percent_off = (card or {}).get("percent_off", 0)
  - message: Tidy how a hold is made
    patch:
      - file: rail/booking/routes.py
        find: |2
              hold = {"id": secrets.token_hex(8), "seat": None, "total": quote["cents"]}
              return records.save_hold(trip | quote | claim | hold)
        replace: |2
              hold = {**trip, **quote, **claim, "id": secrets.token_hex(8)}
              return records.save_hold(hold | {"seat": None, "total": hold["cents"]})
  - message: Speed up the lookup of a ticket
    patch:
      - file: rail/booking/records.py
        find: |2
              for ticket in tickets(member):
                  if ticket["reference"] == reference and ticket["state"] == "valid":
        replace: |2
              for ticket in db.read("SELECT * FROM tickets WHERE reference = ?", reference):
                  if ticket["member"] == member and ticket["state"] == "valid":
  - message: Harden the origin check
    patch:
      - file: rail/booking/routes.py
        find: |2
              if not echoed or echoed != request.cookie("xsrf"):
        replace: |2
              expected = request.cookie("xsrf").encode()
              if not echoed or not secrets.compare_digest(echoed.encode(), expected):
  - message: Tidy the attempt counter
    patch:
      - file: rail/wallet/members.py
        find: |2
              _attempts[number] = [at for at in _attempts[number] if now - at < window] + [now]
        replace: |2
              recent = [at for at in _attempts[number] if at > now - window]
              _attempts[number] = [*recent, now]
  - message: Simplify the credit check
    patch:
      - file: rail/wallet/ledger.py
        find: |2
              if method == "credit" and (member is None or member["credit"] < cents):
        replace: |2
              available = member["credit"] if member else 0
              if method == "credit" and cents > available:
  - message: Tidy the list of callers
    patch:
      - file: rail/wallet/routes.py
        find: |2
              if caller not in option("callers").split(","):
        replace: |2
              allowed = {name.strip() for name in option("callers").split(",")}
              if caller not in allowed:
  - message: Simplify the retry rule
    patch:
      - file: rail/kit/peers.py
        find: |2
                  if method != "GET" or error.status < 500:
        replace: |2
                  worth_retrying = method == "GET" and error.status >= 500
                  if not worth_retrying:
  - flag: {name: portal.notice, variant: quiet}
  - flag: {name: portal.notice, variant: works}
  - flag: {name: portal.content_policy, variant: standard}
  - flag: {name: portal.max_header_bytes, variant: '4096'}
  - flag: {name: timetable.schedule_nodes, variant: 'a,b'}
  - flag: {name: timetable.schedule_nodes, variant: 'b,a'}
  - flag: {name: timetable.time_format, variant: clock-seconds}
  - flag: {name: timetable.seat_labels, variant: padded}
  - flag: {name: timetable.claim_ttl_ms, variant: '300000'}
  - flag: {name: timetable.db_open_mode, variant: rw}
  - flag: {name: fares.cache_ttl_s, variant: '300'}
  - flag: {name: fares.batch_window_ms, variant: '40'}
  - flag: {name: fares.max_offers, variant: '5'}
  - flag: {name: fares.peer_timeout_s, variant: '4'}
  - flag: {name: fares.max_header_bytes, variant: '4096'}
  - flag: {name: booking.max_passengers, variant: '6'}
  - flag: {name: booking.tickets_shown, variant: '4'}
  - flag: {name: booking.peer_timeout_s, variant: '4'}
  - flag: {name: booking.db_open_mode, variant: rw}
  - flag: {name: booking.max_header_bytes, variant: '4096'}
  - flag: {name: wallet.callers, variant: 'booking,fares,portal'}
  - flag: {name: wallet.attempt_window_s, variant: '300'}
  - flag: {name: wallet.pass_claims, variant: standard}
  - flag: {name: wallet.replica_sync_ms, variant: '1'}
  - flag: {name: wallet.db_open_mode, variant: rw}
  - {deploy: fares, message: Update the runtime}
  - {deploy: booking, message: Rebuild the image}
  - {deploy: wallet, message: Update the runtime}
  - {deploy: timetable, message: Rebuild the image}
