app: ..
description: A page search without a word lists every page, but does not count them by type.
split: test
faults:
  - release:
      package: wagtail
      buggy: "5.2"
      fixed: "5.2.1"
      licence: BSD-3-Clause
      files: [wagtail/admin/views/pages/search.py]
    type: data
journey:
  name: Count the site's articles
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Search for compost
      fill: {"#menu-search-q": compost}
      press: {"#menu-search-q": Enter}
      expect: [{text: Article page (1), in: main}]
    - name: Clear the search to count all the articles
      fill: {"#id_q": ""}
      press: {"#id_q": Enter}
      expect:
        - {text: Contact us, in: table.listing}
        - {visible: 'main >> text=/Article page \(\d+\)/'}
expect: {fails_at: Clear the search to count all the articles}
