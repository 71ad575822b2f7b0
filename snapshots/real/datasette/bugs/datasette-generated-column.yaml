app: ..
description: A table's generated column is not shown.
split: dev
faults:
  - release:
      package: datasette
      buggy: "0.52.1"
      fixed: "0.52.2"
      licence: Apache-2.0
      files: [datasette/utils/__init__.py, datasette/utils/sqlite.py]
      functions: [table_column_details]
      requirements: ["PyYAML==5.3.1", "MarkupSafe<2.1"]
    type: data
journey:
  name: Check the cost of a seed order
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the seed orders
      click: a[href="/garden/seed_orders"]
      expect: [{text: Cornflower}]
    - name: Read the total for sweet peas
      fill: {"[name=_filter_value]": "Sweet pea"}
      select: {"[name=_filter_column]": variety, "[name=_filter_op]": exact}
      click: input[value=Apply]
      expect: [{text: 1 row where}, {text: pence_total, in: .rows-and-columns}, {text: "2580"}]
expect: {fails_at: Read the total for sweet peas}
