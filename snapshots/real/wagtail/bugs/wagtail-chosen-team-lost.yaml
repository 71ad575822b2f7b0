app: ..
description: A snippet with a UUID as its key is chosen in a block, and is missing from the published page.
split: test
faults:
  - release:
      package: wagtail
      buggy: "8.0.1"
      fixed: "8.1.1"
      licence: BSD-3-Clause
      files: [wagtail/blocks/field_block.py]
      functions: [ChooserBlock]
    type: data
    alternatives: [{type: contract}]
journey:
  name: Name the team that needs volunteers
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Add a block to the call
      goto: /admin/pages/15/edit/
      click: .c-sf-add-button >> nth=-1
      expect: [{visible: "role=option[name='Team']"}]
    - name: Make it a team
      click: role=option[name="Team"]
      expect: [{visible: "role=button[name='Choose team'i]"}]
    - name: Open the list of teams
      click: role=button[name="Choose team"i]
      expect: [{text: Orchard crew, in: .modal-body}]
    - name: Choose the orchard crew
      click: .modal-body >> text=Orchard crew
      expect: [{hidden: .modal-body}, {text: Orchard crew, in: "#page-edit-form"}]
    - name: Open the actions
      click: .w-dropdown-button [data-w-dropdown-target=toggle]
      expect: [{visible: "button[name=action-publish]"}]
    - name: Publish the call
      click: button[name=action-publish]
      expect: [{text: has been published, in: main}]
    - name: View the live page
      click: .messages >> text=View live
      expect: [{text: "You will work with: Orchard crew", in: main}]
expect: {fails_at: View the live page}
