app: ..
description: The paragraphs of a message run together on its printed card.
split: test
faults:
  - release:
      package: django
      buggy: "5.2"
      fixed: "5.2.1"
      licence: BSD-3-Clause
      files: [django/utils/text.py]
    type: data
journey:
  name: Write a card to go with an order
  timeout_ms: 10000
  steps:
    - sign-in
    - name: Open the orders
      click: "#content-main .model-order th a"
      expect: [{text: Select order to change}]
    - name: Open the waiting order
      click: text=T-1044
      expect: [{text: Change order}]
    - name: Save a message of three paragraphs
      fill: {"#id_message": "Dear team,\n\nThank you for ten years of orders.\n\nEnjoy the tea!"}
      click: input[name=_continue]
      expect:
        - {text: was changed successfully}
        - {text: Enjoy the tea!, in: .field-card}
        - {count: 3, in: .field-card p}
expect: {fails_at: Save a message of three paragraphs}
