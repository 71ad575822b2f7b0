app: ..
description: An action on all the products reaches only those on the first page.
split: dev
faults:
  - release:
      package: django
      buggy: "3.2.7"
      fixed: "3.2.8"
      licence: BSD-3-Clause
      files: [django/contrib/admin/static/admin/js/actions.js]
    type: data
journey:
  name: Take the whole range off sale
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the products
      click: "#content-main .model-product th a"
      expect: [{text: Select product to change}]
    - name: Tick the products on the page
      click: "#action-toggle"
      expect: [{text: 8 of 8 selected}]
    - name: Extend the choice to the whole range
      click: text=Select all 12 products >> nth=0
      expect: [{visible: text=All 12 selected >> nth=0}]
    - name: Withdraw them
      select: {"select[name=action] >> nth=0": Withdraw from sale}
      click: button[name=index] >> nth=0
      expect: [{text: "Products withdrawn from sale: 12.", in: .messagelist}]
expect: {fails_at: Withdraw them}
