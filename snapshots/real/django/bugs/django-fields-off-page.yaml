app: ..
description: The last fields of an address run off the edge of the page.
split: test
faults:
  - release:
      package: django
      buggy: "5.0"
      fixed: "5.0.1"
      licence: BSD-3-Clause
      files: [django/contrib/admin/static/admin/css/forms.css]
    type: data
journey:
  name: Read a customer's address on a laptop
  timeout_ms: 10000
  viewport: {width: 1280, height: 720}
  steps:
    - sign-in
    - name: Open the customers
      click: "#content-main .model-customer th a"
      expect: [{text: Select customer to change}]
    - name: Open the bakery and see its whole address
      click: text=Corner Bakery
      expect:
        - {value: Brugstraat 21, in: "#id_street"}
        - {visible: "#id_postcode:below(#id_street)"}
expect: {fails_at: Open the bakery and see its whole address}
