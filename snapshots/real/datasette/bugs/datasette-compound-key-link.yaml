app: ..
description: A link to a tray's glasshouse leads to an error page, because its column is also part of a compound foreign key.
split: dev
faults:
  - release:
      package: datasette
      buggy: "0.52"
      fixed: "0.52.1"
      licence: Apache-2.0
      files: [datasette/utils/__init__.py]
      requirements: ["PyYAML==5.3.1", "MarkupSafe<2.1"]
    type: data
    alternatives: [{type: availability}]
journey:
  name: Look up the climate for a tray
  timeout_ms: 10000
  steps:
    - open-garden
    - name: Open the trays
      click: a[href="/garden/trays"]
      expect: [{text: Ginger}]
    - name: Follow the ginger to its glasshouse
      click: a:text-is("Palm house")
      expect: [{text: Warm and humid}]
expect: {fails_at: Follow the ginger to its glasshouse}
