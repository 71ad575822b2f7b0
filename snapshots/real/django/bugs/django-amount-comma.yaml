app: ..
description: A total in the hundreds has a comma before its first digit.
split: test
faults:
  - release:
      package: django
      buggy: "5.0.2"
      fixed: "5.0.3"
      licence: BSD-3-Clause
      files: [django/contrib/humanize/templatetags/humanize.py]
    type: data
journey:
  name: Check what an order comes to
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the orders
      click: "#content-main .model-order th a"
      expect: [{text: Select order to change}]
    - name: Look up the order by its reference
      fill: {"#searchbar": T-1042}
      click: "#changelist-search input[type=submit]"
      expect: [{text: 1 result}, {text: €248.00, in: "#result_list"}]
expect: {fails_at: Look up the order by its reference}
