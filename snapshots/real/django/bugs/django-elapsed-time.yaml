app: ..
description: An order that was packed within the hour shows a negative number of years.
split: test
faults:
  - release:
      package: django
      buggy: "4.2"
      fixed: "4.2.1"
      licence: BSD-3-Clause
      files: [django/utils/timesince.py]
    type: data
journey:
  name: See how quickly an order was packed
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the orders
      click: "#content-main .model-order th a"
      expect: [{text: Select order to change}]
    - name: Find the order of the bistro
      fill: {"#searchbar": Museum Bistro}
      click: "#changelist-search input[type=submit]"
      expect: [{text: 1 result}, {text: packed in 40 minutes, in: "#result_list"}]
expect: {fails_at: Find the order of the bistro}
