app: ..
description: A foreign key's link is dead when the database's name has a dot.
split: test
faults:
  - release:
      package: datasette
      buggy: "1.0a17"
      fixed: "1.0a18"
      licence: Apache-2.0
      files: [datasette/views/table.py]
    type: availability
    alternatives: [{type: data}]
journey:
  name: Look up where an orchid was seen
  timeout_ms: 10000
  steps:
    - name: Open the home page
      goto: /
      expect: [{text: Botanic garden records}]
    - name: Open the survey's sightings
      click: a:text-is("sightings")
      expect: [{text: Bee orchid}]
    - name: Follow the orchid to its station
      click: tr:has-text("Bee orchid") a:text-is("Chalk bank")
      expect: [{text: Short grazed turf}]
expect: {fails_at: Follow the orchid to its station}
