app: ..
description: The page of a section has no trail that leads back to the home page.
split: test
faults:
  - release:
      package: django
      buggy: "4.2"
      fixed: "4.2.1"
      licence: BSD-3-Clause
      files: [django/contrib/admin/templates/admin/app_index.html]
    type: data
    alternatives: [{type: contract}]
journey:
  name: Walk back from the products to the home page
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the products
      click: "#content-main .model-product th a"
      expect: [{text: Select product to change}]
    - name: Go up to the store
      click: .breadcrumbs >> text=Store
      expect: [{text: Store administration}]
    - name: Go up to the home page
      click: .breadcrumbs >> text=Home
      expect: [{text: Site administration}]
expect: {fails_at: Go up to the home page}
