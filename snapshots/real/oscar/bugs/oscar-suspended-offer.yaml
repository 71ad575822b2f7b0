app: ..
description: A search for active offers also lists one that was just suspended.
split: test
faults:
  - release:
      package: django-oscar
      buggy: "3.2"
      fixed: "3.2.2"
      licence: BSD-3-Clause
      files: [oscar/apps/dashboard/offers/views.py]
      functions: [OfferListView.get_queryset]
    type: data
journey:
  name: Pause an offer and check which ones still run
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the tea party offer
      goto: /dashboard/offers/
      click: "td a:text-is('Tea party')"
      expect: [{text: Offer currently available}]
    - name: Suspend it
      click: "button[name=suspend]"
      expect: [{text: Reinstate offer}]
    - name: List the active offers
      goto: /dashboard/offers/
      select: {"#id_is_active": "Yes"}
      click: "form.form-inline button:has-text('Search')"
      expect:
        - {text: Offer Search Results}
        - {text: Gift bundle, in: .order_table}
        - {no_text: Tea party, in: .order_table}
expect: {fails_at: List the active offers}
