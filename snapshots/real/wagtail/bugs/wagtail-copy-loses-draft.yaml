app: ..
description: A copy of a page lacks the changes that were saved in its draft.
split: dev
faults:
  - release:
      package: wagtail
      buggy: "5.0"
      fixed: "5.0.1"
      licence: BSD-3-Clause
      files: [wagtail/actions/copy_page.py]
    type: data
journey:
  name: Start an article from an existing one
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the article on tomatoes
      goto: /admin/pages/6/edit/
      expect: [{value: Growing tomatoes, in: "#id_title"}]
    - name: Save a draft with a new summary
      fill: {"#id_summary": Best grown under glass.}
      click: footer button.action-save
      expect:
        - {text: has been updated}
        - {value: Best grown under glass., in: "#id_summary"}
    - name: Copy it as a draft about peppers
      goto: /admin/pages/6/copy/
      fill: {"#id_new_title": Growing peppers, "#id_new_slug": growing-peppers}
      check: {"#id_publish_copies": false}
      click: input[value='Copy this page']
      expect: [{text: Growing peppers, in: table.listing}]
    - name: Open the copy
      click: "table.listing .title-wrapper a:has-text('Growing peppers')"
      expect:
        - {value: Growing peppers, in: "#id_title"}
        - {value: Best grown under glass., in: "#id_summary"}
expect: {fails_at: Open the copy}
