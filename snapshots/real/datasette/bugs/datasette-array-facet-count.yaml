app: ..
description: A facet of lists counts a row several times when its list repeats a value.
split: test
faults:
  - release:
      package: datasette
      buggy: "0.59.2"
      fixed: "0.59.3"
      licence: Apache-2.0
      files: [datasette/facets.py]
      functions: [ArrayFacet.facet_results]
    type: data
journey:
  name: Count the watches that saw a bee
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the insect watches
      click: a[href="/garden/insect_watches"]
      expect: [{text: 6 rows}]
    - name: Keep those with a bee
      fill: {"[name=_filter_value]": "bee"}
      select: {"[name=_filter_column]": insects, "[name=_filter_op]": arraycontains}
      click: input[value=Apply]
      expect: [{text: 4 rows where}]
    - name: Break them down by insect
      click: .suggested-facets a[href*="_facet_array=insects"]
      expect: [{text: bee · 4, in: .facet-results}]
expect: {fails_at: Break them down by insect}
