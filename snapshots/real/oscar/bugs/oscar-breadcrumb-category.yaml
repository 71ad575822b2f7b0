app: ..
description: The trail above a product links to a category that shoppers cannot open.
split: test
faults:
  - release:
      package: django-oscar
      buggy: "3.1"
      fixed: "3.2"
      licence: BSD-3-Clause
      files: [oscar/apps/catalogue/abstract_models.py]
      functions: [AbstractProduct.__init__, AbstractProduct.get_categories]
    type: data
    alternatives: [{type: availability}]
journey:
  name: Browse from a teapot to similar products
  timeout_ms: 10000
  steps:
    - name: Open the shop
      goto: /catalogue/
      expect: [{text: Teaware, in: .side_categories}]
    - name: Browse the teaware
      click: ".side_categories a:has-text('Teaware')"
      expect: [{text: Teaware, in: h1}]
    - name: Open the glass teapot
      click: "h3 a:has-text('Glass teapot')"
      expect: [{text: Glass teapot, in: h1}]
    - name: Follow the trail up to its category
      click: ".breadcrumb-item:nth-child(2) a"
      expect: [{text: Teaware, in: h1}, {text: Milk jug}]
expect: {fails_at: Follow the trail up to its category}
