app: ..
description: A cancelled item of an order goes back to being packed when the order moves on.
split: test
faults:
  - release:
      package: django-oscar
      buggy: "3.2"
      fixed: "3.2.2"
      licence: BSD-3-Clause
      files: [oscar/apps/order/abstract_models.py]
      functions: [AbstractOrder.set_status]
    type: data
journey:
  name: Process an order without one of its items
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the order
      goto: /dashboard/orders/
      click: "td a:text-is('100001')"
      expect: [{text: Pending, in: "#order_lines_form tr:has-text('Bamboo whisk')"}]
    - name: Cancel the whisk
      select: {"#new_status_select": Cancelled}
      check:
        "tr:has-text('Bamboo whisk') [name=selected_line]": true
        "#line_status_check": true
      click: "#order_lines_form button[type=submit]"
      expect: [{text: Cancelled, in: "#order_lines_form tr:has-text('Bamboo whisk')"}]
    - name: Start processing the rest
      select: {"#order_status_form select": Being processed}
      click: "#order_status_form button[type=submit]"
      expect:
        - {text: Being packed, in: "#order_lines_form tr:has-text('Glass teapot')"}
        - {text: Cancelled, in: "#order_lines_form tr:has-text('Bamboo whisk')"}
expect: {fails_at: Start processing the rest}
