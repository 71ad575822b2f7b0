app: ..
description: Deleting a submission from a filtered list leads to a bare table, without the rest of the admin.
split: test
faults:
  - release:
      package: wagtail
      buggy: "7.0"
      fixed: "7.0.1"
      licence: BSD-3-Clause
      files: [wagtail/contrib/forms/views.py]
    type: data
journey:
  name: Clear out an answered message
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the filters of the messages
      goto: /admin/forms/submissions/13/
      click: role=button[name="Show filters"]
      expect: [{text: Your hedge needs a trim., in: main}]
    - name: Pick the filter for dates
      click: .w-drilldown__toggle:has-text("Submission date")
      expect: [{visible: "input[name=date_from]"}]
    - name: Show the messages since 2020
      fill: {"input[name=date_from]": "2020-01-01"}
      click: .w-drilldown__submenu >> text=Submission date
      expect: [{url: date_from=2020-01-01}]
    - name: Select the message about the hedge
      check: {"tr:has-text('hedge') input[type=checkbox]": true}
      click: text=Delete selected submissions
      expect: [{text: Are you sure, in: main}]
    - name: Confirm the deletion
      click: input[value=Delete]
      expect: [{text: One submission has been deleted.}, {text: "Is there a free plot?", in: main}]
expect: {fails_at: Confirm the deletion}
