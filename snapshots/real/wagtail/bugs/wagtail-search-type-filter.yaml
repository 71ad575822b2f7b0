app: ..
description: The results of a page search cannot be narrowed to one type of page.
split: dev
faults:
  - release:
      package: wagtail
      buggy: "5.1.2"
      fixed: "5.1.3"
      licence: BSD-3-Clause
      files: [wagtail/admin/templates/wagtailadmin/pages/search_results.html]
    type: data
    alternatives: [{type: contract}]
journey:
  name: Find the guides about growing
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Search for growing
      fill: {"#menu-search-q": growing}
      press: {"#menu-search-q": Enter}
      expect:
        - {text: There are 2 matching pages, in: main}
        - {text: Guide page (1), in: main}
    - name: Keep only the guides
      click: text=Guide page (1)
      expect:
        - {text: Growing beans, in: table.listing}
        - {no_text: Growing tomatoes, in: table.listing}
expect: {fails_at: Search for growing}
