app: ..
description: Saving a product does nothing, and shows nothing, when a required field of another section is empty.
split: test
faults:
  - release:
      package: django-oscar
      buggy: "3.1"
      fixed: "3.2"
      licence: BSD-3-Clause
      files: [oscar/static/oscar/js/oscar/dashboard.js]
    type: contract
    alternatives: [{type: data}]
journey:
  name: Add a new tea to the catalogue
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Start a new tea
      goto: /dashboard/catalogue/
      select: {"#id_product_class": Tea}
      click: "button:has-text('New Product')"
      expect: [{text: Create new Tea product}]
    - name: Name it and go to its categories
      fill: {"#id_title": Earl Grey tin}
      click: "a.nav-link[href='#product_category']"
      expect: [{visible: "#product_category"}]
    - name: Save it under loose tea and be asked for its origin
      select: {"#id_productcategory_set-0-category": Loose tea}
      click: "button[value=save]"
      expect: [{visible: "label:has-text('Origin')"}]
    - name: Give the origin and save
      fill: {"#id_attr_origin": Sri Lanka}
      click: "button[value=save]"
      expect: [{text: Earl Grey tin, in: "#messages"}]
expect: {fails_at: Save it under loose tea and be asked for its origin}
