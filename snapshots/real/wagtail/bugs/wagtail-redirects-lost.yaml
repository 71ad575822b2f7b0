app: ..
description: Changing the slug of a page whose address stays the same makes the old addresses of other pages answer 404.
split: test
faults:
  - release:
      package: wagtail
      buggy: "8.0.1"
      fixed: "8.1.1"
      licence: BSD-3-Clause
      files: [wagtail/contrib/redirects/signal_handlers.py]
      functions: [BatchRedirectCreator]
    type: data
    alternatives: [{type: availability}]
journey:
  name: Update a call for volunteers
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Follow the link from the newsletter
      goto: /volunteering/welcome/
      expect: [{text: Your first day, in: h1}]
    - name: Open the promotion tab of the call
      goto: /admin/pages/15/edit/
      click: "#tab-label-promote"
      expect: [{visible: "#id_slug"}]
    - name: Change its slug
      fill: {"#id_slug": apple-picker}
      click: .w-dropdown-button [data-w-dropdown-target=toggle]
      expect: [{visible: "button[name=action-publish]"}]
    - name: Publish the call
      click: button[name=action-publish]
      expect: [{text: has been published, in: main}]
    - name: Follow the link from the newsletter again
      goto: /volunteering/welcome/?from=newsletter
      expect: [{text: Your first day, in: h1}]
expect: {fails_at: Follow the link from the newsletter again}
