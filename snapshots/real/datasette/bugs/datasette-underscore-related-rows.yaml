app: ..
description: A row's link to its related rows lists the whole table when the key's name starts with an underscore.
split: test
faults:
  - release:
      package: datasette
      buggy: "0.59.3"
      fixed: "0.59.4"
      licence: Apache-2.0
      files: [datasette/templates/row.html, datasette/views/table.py]
    type: data
    alternatives: [{type: contract}]
journey:
  name: See what one donor has given
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the donors
      click: a[href="/garden/donors"]
      expect: [{text: Fen trust}]
    - name: Open the seed exchange
      click: a[href="/garden/donors/1"]
      expect: [{text: Links from other tables}]
    - name: Open its three accessions
      click: a:has-text("3 rows")
      expect: [{text: Gentiana verna}, {text: 3 rows where}]
expect: {fails_at: Open its three accessions}
