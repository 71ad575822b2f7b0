app: ..
description: A moderator cannot work on a page that its author had locked before sending it for review.
split: dev
faults:
  - release:
      package: wagtail
      buggy: "4.2"
      fixed: "4.2.1"
      licence: BSD-3-Clause
      files: [wagtail/models/__init__.py]
      functions: [GroupApprovalTask]
    type: data
    alternatives: [{type: auth}]
journey:
  name: Have the harvest supper page reviewed
  timeout_ms: 10000
  steps:
    - sign-in-as-editor
    - name: Open the harvest supper page
      click: "main a:text-is('Harvest supper') >> nth=0"
      expect: [{visible: "#id_title"}]
    - name: Open the list of actions
      click: footer .dropdown-toggle
      expect: [{visible: "button[name=action-submit]"}]
    - name: Send it for review
      click: button[name=action-submit]
      expect: [{text: has been submitted for moderation}]
    - name: Sign in as the moderator
      goto: /admin/logout/
      fill: {"#id_username": moderator, "#id_password": public-demo-password}
      click: button[type=submit]
      expect: [{text: Awaiting your review}]
    - name: Open the page to review it
      click: "#awaiting-review-section a:text-is('Harvest supper')"
      expect: [{text: Save draft, in: footer}]
expect: {fails_at: Open the page to review it}
