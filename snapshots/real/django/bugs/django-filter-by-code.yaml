app: ..
description: Choosing a country in the customers' filter ends on a Bad Request page.
split: test
faults:
  - release:
      package: django
      buggy: "5.0"
      fixed: "5.0.1"
      licence: BSD-3-Clause
      files: [django/contrib/admin/options.py]
      functions: [BaseModelAdmin.lookup_allowed]
    type: availability
    alternatives: [{type: auth}]
journey:
  name: List the customers in one country
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the customers
      click: "#content-main .model-customer th a"
      expect: [{text: Select customer to change}]
    - name: Choose Belgium
      click: "#changelist-filter >> text=Belgium"
      expect: [{text: 2 customers}, {text: Ghent, in: "#result_list"}]
expect: {fails_at: Choose Belgium}
