app: ..
description: An order at the depot desk links to its customer in the back office.
split: dev
faults:
  - release:
      package: django
      buggy: "3.2.7"
      fixed: "3.2.8"
      licence: BSD-3-Clause
      files: [django/contrib/admin/helpers.py]
    type: data
journey:
  name: Check a parcel's address at the depot
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Go to the depot desk
      goto: /depot/
      expect: [{text: Depot desk, in: "#site-name"}]
    - name: Open the orders
      click: "#content-main .model-order th a"
      expect: [{text: Select order to change}]
    - name: Open the newest order
      click: text=T-1044
      expect: [{text: Canal Tea Room, in: .field-customer}]
    - name: Open its customer
      click: .field-customer a
      expect: [{value: Kade 12, in: "#id_street"}, {text: Depot desk, in: "#site-name"}]
expect: {fails_at: Open its customer}
