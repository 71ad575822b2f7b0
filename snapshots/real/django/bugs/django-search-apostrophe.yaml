app: ..
description: A search for a name that starts with an apostrophe ends on an error page.
split: dev
faults:
  - release:
      package: django
      buggy: "3.2"
      fixed: "3.2.1"
      licence: BSD-3-Clause
      files: [django/contrib/admin/options.py]
      functions: [ModelAdmin.get_search_results]
    type: availability
journey:
  name: Look up a customer by name
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the customers
      click: "#content-main .model-customer th a"
      expect: [{text: Select customer to change}]
    - name: Search for the café in Delft
      fill: {"#searchbar": "'t Hoekje"}
      click: "#changelist-search input[type=submit]"
      expect: [{text: 1 result}, {text: Delft, in: "#result_list"}]
expect: {fails_at: Search for the café in Delft}
