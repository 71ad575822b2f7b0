app: ..
description: Filtering a view by an item of a list does not find the matching rows.
split: test
faults:
  - release:
      package: datasette
      buggy: "0.59.2"
      fixed: "0.59.3"
      licence: Apache-2.0
      files: [datasette/filters.py]
    type: data
    alternatives: [{type: availability}]
journey:
  name: Pick border plants for cutting
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the border plants
      click: a[href="/garden/border_plants"]
      expect: [{text: 8 rows}]
    - name: Keep those grown for cutting
      fill: {"[name=_filter_value]": "cutting"}
      select: {"[name=_filter_column]": uses, "[name=_filter_op]": arraycontains}
      click: input[value=Apply]
      expect: [{text: 4 rows where}, {text: Larkspur}]
expect: {fails_at: Keep those grown for cutting}
