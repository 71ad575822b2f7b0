app: ..
description: A filter is dropped when its column is hidden and the form is applied again.
split: test
faults:
  - release:
      package: datasette
      buggy: "0.59.1"
      fixed: "0.59.2"
      licence: Apache-2.0
      files: [datasette/views/table.py]
    type: data
journey:
  name: Shortlist the tall plants of one family
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the plants
      click: a[href="/garden/plants"]
      expect: [{text: 26 rows}]
    - name: Keep the mint family
      fill: {"[name=_filter_value]": "Lamiaceae"}
      select: {"[name=_filter_column]": family, "[name=_filter_op]": exact}
      click: input[value=Apply]
      expect: [{text: 6 rows where}]
    - name: Open the menu of the family column
      click: th.col-family svg
      expect: [{visible: text=Hide this column}]
    - name: Hide the column
      click: text=Hide this column
      expect: [{hidden: th.col-family}, {text: 6 rows where}]
    - name: Keep those above 65 cm
      fill: {"[name=_filter_value]": "65"}
      select: {"[name=_filter_column]": height_cm, "[name=_filter_op]": gt}
      click: input[value=Apply]
      expect: [{text: 2 rows where family = "Lamiaceae" and height_cm > 65}]
expect: {fails_at: Keep those above 65 cm}
