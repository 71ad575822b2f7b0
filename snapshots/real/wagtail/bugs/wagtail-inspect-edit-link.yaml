app: ..
description: The Edit button under a plot's details leads to a missing page.
split: dev
faults:
  - release:
      package: wagtail
      buggy: "5.1.2"
      fixed: "5.1.3"
      licence: BSD-3-Clause
      files: [wagtail/admin/views/generic/models.py]
      functions: [InspectView.get_edit_url]
    type: availability
    alternatives: [{type: data}]
journey:
  name: Check a plot's size and correct it
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the plots
      goto: /admin/snippets/garden/plot/
      hover: "tr:has-text('Herb bed')"
      expect: [{text: Herb bed, in: main}]
    - name: Read the details of the herb bed
      click: "tr:has-text('Herb bed') a:has-text('Inspect')"
      expect: [{text: north_2, in: dl}]
    - name: Go on to edit it
      click: "footer a:text-is('Edit')"
      expect: [{value: Herb bed, in: "#id_name"}]
    - name: Save the new size
      fill: {"#id_square_metres": "14"}
      click: footer button[type=submit]
      expect: [{text: "Plot 'Herb bed' updated."}]
expect: {fails_at: Go on to edit it}
