app: ..
description: Hiding the column that a table of several pages is sorted by shows an error page.
split: test
faults:
  - release:
      package: datasette
      buggy: "0.62a1"
      fixed: "0.62"
      licence: Apache-2.0
      files: [datasette/views/table.py]
    type: availability
journey:
  name: List the cuttings by season
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the cuttings, four to a page
      goto: /garden/cuttings?_size=4
      expect: [{text: 6 rows}]
    - name: Sort them by season
      click: th.col-season a
      expect: [{text: sorted by season}]
    - name: Open the menu of the season column
      click: th.col-season svg
      expect: [{visible: text=Hide this column}]
    - name: Hide the column
      click: text=Hide this column
      expect: [{hidden: th.col-season}, {text: Quince}]
expect: {fails_at: Hide the column}
