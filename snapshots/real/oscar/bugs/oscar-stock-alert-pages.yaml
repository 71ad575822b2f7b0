app: ..
description: The list of stock alerts stops after twenty, with no way to reach the rest.
split: test
faults:
  - release:
      package: django-oscar
      buggy: "3.1"
      fixed: "3.2"
      licence: BSD-3-Clause
      files: [oscar/templates/oscar/dashboard/catalogue/stockalert_list.html]
    type: data
journey:
  name: Review everything that is low in stock
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the catalogue menu
      click: ".navbar-primary .nav-link:has-text('Catalogue')"
      expect: [{visible: "a.dropdown-item:has-text('Low stock alerts')"}]
    - name: Open the low stock alerts
      click: "a.dropdown-item:has-text('Low stock alerts')"
      expect: [{text: Sencha refill, in: .page-content}]
    - name: Go on to the oldest of the 24 alerts
      click: ".page-content a:has-text('next')"
      expect: [{text: Assam pouch, in: .page-content}]
expect: {fails_at: Go on to the oldest of the 24 alerts}
