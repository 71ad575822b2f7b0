app: ..
description: The quick actions on a draft offer no way to edit it.
split: dev
faults:
  - release:
      package: wagtail
      buggy: "4.2"
      fixed: "4.2.1"
      licence: BSD-3-Clause
      files: [wagtail/admin/userbar.py, wagtail/admin/views/generic/preview.py]
    type: data
journey:
  name: Proofread a draft and go on to edit it
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the news section
      goto: /admin/pages/8/
      hover: "tr:has-text('Seed swap')"
      expect: [{text: Seed swap, in: main}]
    - name: Read the draft about the seed swap
      click: "tr:has-text('Seed swap') >> text=View draft"
      expect: [{text: Bring envelopes.}]
    - name: Open the quick actions
      click: "#wagtail-userbar-trigger"
      expect: [{visible: text=Show in Explorer}, {visible: text=Edit this page}]
    - name: Go to the editor
      click: text=Edit this page
      expect: [{value: Seed swap, in: "#id_title"}]
expect: {fails_at: Open the quick actions}
