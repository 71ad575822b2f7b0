app: ..
description: A foreign key shows a bare number when the other table spells its name column with a capital.
split: test
faults:
  - release:
      package: datasette
      buggy: "0.59.4"
      fixed: "0.60a0"
      licence: Apache-2.0
      files: [datasette/database.py]
      functions: [Database.label_column_for_table]
    type: data
journey:
  name: Find who delivered the leaf mould
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the suppliers
      click: a[href="/garden/suppliers"]
      expect: [{text: Hillside Composts}]
    - name: Open the compost supplier
      click: a[href="/garden/suppliers/102"]
      expect: [{text: Links from other tables}]
    - name: Open its deliveries
      click: a:has-text("1 row")
      expect: [{text: Leaf mould}, {text: Hillside Composts, in: .rows-and-columns}]
expect: {fails_at: Open its deliveries}
