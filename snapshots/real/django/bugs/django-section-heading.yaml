app: ..
description: The Greek section of a product's form has no heading.
split: test
faults:
  - release:
      package: django
      buggy: "5.1.2"
      fixed: "5.1.3"
      licence: BSD-3-Clause
      files: [django/contrib/admin/templates/admin/includes/fieldset.html]
    type: data
journey:
  name: Give a tea its label for Greece
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the products
      click: "#content-main .model-product th a"
      expect: [{text: Select product to change}]
    - name: Open the chamomile
      click: "#result_list >> text=Chamomile"
      expect: [{text: Deutsch, in: "#product_form"}, {text: Ελληνικά, in: "#product_form"}]
    - name: Save the label
      fill: {"#id_name_el": Χαμομήλι}
      click: input[name=_save]
      expect: [{text: was changed successfully}]
expect: {fails_at: Open the chamomile}
