app: ..
description: The answers to a question are missing from the submissions if its form was first saved before the question had a label.
split: test
faults:
  - release:
      package: wagtail
      buggy: "7.4.2"
      fixed: "7.4.3"
      licence: BSD-3-Clause
      files: [wagtail/contrib/forms/models.py]
    type: data
journey:
  name: Ask members what to plant
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Start a form with one question
      goto: /admin/pages/add/garden/formpage/8/
      fill: {"#id_title": Planting survey}
      click: "#id_form_fields-ADD"
      expect: [{visible: "#id_form_fields-0-label"}]
    - name: Save a draft
      select: {"#id_form_fields-0-field_type": singleline}
      click: button.action-save
      expect: [{text: created, in: .messages}]
    - name: Word the question
      fill: {"#id_form_fields-0-label": Favourite vegetable}
      click: .w-dropdown-button [data-w-dropdown-target=toggle]
      expect: [{visible: "button[name=action-publish]"}]
    - name: Publish the form
      click: button[name=action-publish]
      expect: [{text: has been published, in: main}]
    - name: Answer the survey
      goto: /news/planting-survey/
      fill: {"role=textbox[name=/Favourite vegetable/]": Runner beans}
      click: role=button[name="Send"]
      expect: [{text: Thank you}]
    - name: Read the answers
      goto: /admin/forms/
      click: "#listing-results >> role=link[name='Planting survey']"
      expect: [{text: Favourite vegetable, in: main}, {text: Runner beans, in: main}]
expect: {fails_at: Read the answers}
