app: ..
description: Narrowing the report of locked pages to one user gives a server error.
split: test
faults:
  - release:
      package: wagtail
      buggy: "5.2"
      fixed: "5.2.1"
      licence: BSD-3-Clause
      files: [wagtail/admin/views/reports/locked_pages.py]
    type: availability
    alternatives: [{type: data}]
journey:
  name: See which pages the editor has locked
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the reports
      click: "nav >> text=Reports"
      expect: [{visible: "a:has-text('Locked pages')"}]
    - name: Open the locked pages
      click: "a:has-text('Locked pages')"
      expect: [{text: Harvest supper, in: table.listing}]
    - name: Show those of the editor
      select: {"#id_locked_by": editor}
      click: text=Apply filters
      expect: [{url: locked_by=}, {text: Winter work party, in: table.listing}]
expect: {fails_at: Show those of the editor}
