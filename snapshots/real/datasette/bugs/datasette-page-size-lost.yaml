app: ..
description: Applying a filter forgets the chosen page size.
split: dev
faults:
  - release:
      package: datasette
      buggy: "0.53"
      fixed: "0.54"
      licence: Apache-2.0
      files: [datasette/views/table.py]
      functions: [TableView.data]
      requirements: ["PyYAML==5.3.1", "MarkupSafe<2.1"]
    type: data
journey:
  name: List the five tallest kitchen plants
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the five tallest plants
      click: text=the five tallest plants
      expect: [{text: Crab apple}, {count: 5, in: .rows-and-columns tbody tr}]
    - name: Keep the five tallest for the kitchen
      fill: {"[name=_filter_value]": "kitchen"}
      select: {"[name=_filter_column]": uses, "[name=_filter_op]": contains}
      click: input[value=Apply]
      expect: [{text: uses contains "kitchen"}, {count: 5, in: .rows-and-columns tbody tr}]
expect: {fails_at: Keep the five tallest for the kitchen}
