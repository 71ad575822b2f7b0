app: ..
description: A search of the suppliers does not find one by its name.
split: test
faults:
  - release:
      package: wagtail
      buggy: "5.2"
      fixed: "5.2.1"
      licence: BSD-3-Clause
      files: [wagtail/admin/views/generic/models.py]
      functions: [IndexView.search_queryset]
    type: data
journey:
  name: Look up a supplier
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the snippets
      click: "nav >> text=Snippets"
      expect: [{text: Suppliers, in: main}]
    - name: Open the suppliers
      click: "main a:has-text('Suppliers')"
      expect: [{text: Hillside Nursery, in: main}]
    - name: Search for Hillside
      fill: {"#id_q": Hillside}
      press: {"#id_q": Enter}
      expect:
        - {text: There is 1 match, in: main}
        - {text: Hillside Nursery, in: main}
expect: {fails_at: Search for Hillside}
