app: ..
description: A column's menu offers to facet by it although the table already does so by default.
split: test
faults:
  - release:
      package: datasette
      buggy: "0.59a2"
      fixed: "0.59"
      licence: Apache-2.0
      files: [datasette/static/table.js, datasette/templates/table.html]
      requirements: ["PyYAML (==5.3.1)"]
    layer: frontend
    type: data
journey:
  name: Review the tools in each shed
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the tools
      click: a[href="/garden/tools"]
      expect: [{text: Scythe}]
    - name: Break them down by condition
      click: .suggested-facets a:text-is("condition")
      expect: [{text: worn, in: "#facet-condition"}, {text: North shed, in: "#facet-shed"}]
    - name: Open the menu of the condition column
      click: th.col-condition svg
      expect: [{visible: text=Sort descending}, {hidden: text=Facet by this}]
    - name: Open the menu of the shed column
      click: th.col-shed svg
      expect: [{visible: text=Sort descending}, {hidden: text=Facet by this}]
expect: {fails_at: Open the menu of the shed column}
