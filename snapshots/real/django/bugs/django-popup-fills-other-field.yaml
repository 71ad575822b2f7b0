app: ..
description: A customer who is added from an order also becomes its payer.
split: dev
faults:
  - release:
      package: django
      buggy: "4.1.1"
      fixed: "4.1.2"
      licence: BSD-3-Clause
      files: [django/contrib/admin/static/admin/js/admin/RelatedObjectLookups.js]
    type: data
journey:
  name: Start an order for a new customer
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Start an order
      click: "#content-main .model-order a.addlink"
      expect: [{text: Add order}]
    - name: Ask for a new customer
      fill: {"#id_reference": T-1045}
      click: "#add_id_customer"
      expect: [{text: Add customer, in: "#content h1"}]
    - name: Enter the customer
      fill: {"#id_name": Harbour Canteen}
      expect: [{value: Harbour Canteen, in: "#id_name"}]
    - name: Save and return to the order
      click: input[name=_save]
      expect:
        - {text: Harbour Canteen, in: .field-customer}
        - {no_text: Harbour Canteen, in: .field-payer}
expect: {fails_at: Save and return to the order}
