app: ..
description: A CSV export with labels stops at the first row whose foreign key matches nothing.
split: test
faults:
  - release:
      package: datasette
      buggy: "0.64.5"
      fixed: "0.64.6"
      licence: Apache-2.0
      files: [datasette/views/base.py]
    type: data
journey:
  name: Export the list of repairs
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the repairs
      click: a[href="/garden/repairs"]
      expect: [{text: Rehang the gate}]
    - name: Export them as CSV
      click: input[value="Export CSV"]
      expect: [{text: "1,Relay the brick path"}, {text: "5,Rehang the gate"}]
expect: {fails_at: Export them as CSV}
