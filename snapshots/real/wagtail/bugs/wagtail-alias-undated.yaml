app: ..
description: The alias of a draft goes live with the original, but has no date of publication.
split: test
faults:
  - release:
      package: wagtail
      buggy: "7.4.2"
      fixed: "7.4.3"
      licence: BSD-3-Clause
      files: [wagtail/models/pages.py]
      functions: [Page.update_aliases]
    type: data
journey:
  name: Announce the seed swap at two addresses
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Make an alias of the draft
      goto: /admin/pages/10/copy/
      fill: {"#id_new_slug": swap}
      check: {"#id_alias": true}
      click: input[value="Copy this page"]
      expect: [{text: copied, in: .messages}]
    - name: Open the actions of the draft
      goto: /admin/pages/10/edit/
      click: .w-dropdown-button [data-w-dropdown-target=toggle]
      expect: [{visible: "button[name=action-publish]"}]
    - name: Publish the announcement
      click: button[name=action-publish]
      expect: [{text: has been published, in: main}]
    - name: Read it at its own address
      goto: /news/seed-swap/
      expect: [{text: Bring envelopes.}, {text: Last updated}]
    - name: Read it at the short address
      goto: /news/swap/
      expect: [{text: Bring envelopes.}, {text: Last updated}]
expect: {fails_at: Read it at the short address}
