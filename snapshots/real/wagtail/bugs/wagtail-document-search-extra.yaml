app: ..
description: A search of the documents also lists one that has nothing to do with the word.
split: dev
faults:
  - release:
      package: wagtail
      buggy: "4.2"
      fixed: "4.2.1"
      licence: BSD-3-Clause
      files: [wagtail/search/backends/database/sqlite/sqlite.py]
    type: data
journey:
  name: Find the compost order form
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the documents
      click: "nav >> text=Documents"
      expect: [{text: Watering rota, in: main}]
    - name: Search for compost
      fill: {"#id_q": compost}
      press: {"#id_q": Enter}
      expect:
        - {text: There is 1 match, in: main}
        - {text: Compost order form, in: main}
expect: {fails_at: Search for compost}
