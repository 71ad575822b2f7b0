app: ..
description: A supplier's product list leaves out the products that it stocks as variants.
split: test
faults:
  - release:
      package: django-oscar
      buggy: "3.1"
      fixed: "3.2"
      licence: BSD-3-Clause
      files: [oscar/apps/dashboard/catalogue/mixins.py]
    type: data
    alternatives: [{type: auth}]
journey:
  name: Look up one of our products as a supplier
  timeout_ms: 10000
  steps:
    - name: Sign in as the supplier
      goto: /dashboard/login/
      fill: {"#id_username": supplier, "#id_password": example-password}
      click: "#dashboard_login_form [type=submit]"
      expect: [{text: supplier@example.com}]
    - name: See the mug in the shop, in two colours
      goto: /catalogue/stoneware-mug_26/
      expect: [{text: "Stoneware mug, blue"}, {text: "Stoneware mug, green"}]
    - name: Open our products
      goto: /dashboard/catalogue/
      expect: [{text: Milk jug, in: .page-content}]
    - name: Search for the mug that we supply
      fill: {"#id_title": mug}
      click: "button:has-text('Search')"
      expect: [{url: title=mug}, {text: Stoneware mug, in: .page-content}]
expect: {fails_at: Search for the mug that we supply}
