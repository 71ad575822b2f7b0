app: ..
description: The history of a copied page says that it was copied from the parent of the original.
split: test
faults:
  - release:
      package: wagtail
      buggy: "8.0.1"
      fixed: "8.1.1"
      licence: BSD-3-Clause
      files: [wagtail/actions/copy_page.py]
    type: data
journey:
  name: Reuse an announcement for the autumn
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Copy the spring announcement
      goto: /admin/pages/9/copy/
      fill: {"#id_new_title": Autumn open day, "#id_new_slug": autumn-open-day}
      click: input[value="Copy this page"]
      expect: [{text: Autumn open day, in: "#listing-results"}]
    - name: Open the new page
      click: "#listing-results >> role=link[name='Autumn open day']"
      expect: [{value: Autumn open day, in: "#id_title"}]
    - name: Read its history
      click: role=link[name="History"]
      expect: [{text: Copied from Spring open day, in: main}]
expect: {fails_at: Read its history}
