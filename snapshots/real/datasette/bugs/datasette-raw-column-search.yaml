app: ..
description: A search of one column is refused when it uses the raw search syntax.
split: dev
faults:
  - release:
      package: datasette
      buggy: "0.52.4"
      fixed: "0.52.5"
      licence: Apache-2.0
      files: [datasette/views/table.py]
      requirements: ["PyYAML==5.3.1", "MarkupSafe<2.1"]
    type: availability
    alternatives: [{type: contract}]
journey:
  name: Use the saved plant searches
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Look for sage or thyme
      click: text=anything on sage or thyme
      expect: [{text: 2 rows}]
    - name: Go back to the list of tables
      click: .crumbs a[href="/garden"]
      expect: [{text: Often asked for}]
    - name: Look for ferns and mosses
      click: text=ferns and mosses by name
      expect: [{text: Royal fern}, {text: Haircap moss}]
expect: {fails_at: Look for ferns and mosses}
