app: ..
description: Choosing a facet's value does not narrow the rows when the column's name starts with an underscore.
split: test
faults:
  - release:
      package: datasette
      buggy: "0.59.1"
      fixed: "0.59.2"
      licence: Apache-2.0
      files: [datasette/facets.py]
    type: data
    alternatives: [{type: contract}]
journey:
  name: Find the accessions that await checking
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the accessions
      click: a[href="/garden/accessions"]
      expect: [{text: 7 rows}]
    - name: Break them down by status
      click: .suggested-facets a:text-is("_status")
      expect: [{text: pending, in: .facet-results}]
    - name: Keep the pending ones
      click: .facet-results a:text-is("pending")
      expect: [{text: 2 rows where}]
expect: {fails_at: Keep the pending ones}
