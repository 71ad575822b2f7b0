app: ..
description: Asking for the counts beside the customers' filters ends on an error page.
split: test
faults:
  - release:
      package: django
      buggy: "5.0.2"
      fixed: "5.0.3"
      licence: BSD-3-Clause
      files: [django/contrib/admin/filters.py]
    type: availability
journey:
  name: Count the customers who have yet to order
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the customers
      click: "#content-main .model-customer th a"
      expect: [{text: Select customer to change}]
    - name: Show the counts
      click: text=Show counts
      expect: [{text: Never ordered (3)}]
expect: {fails_at: Show the counts}
