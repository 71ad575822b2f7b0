name: Pick two mugs and a kettle
url: https://shop.example
steps:
  - name: Open the mug
    goto: /products/mug
    expect: [{text: "€18.00", in: "#price"}]
    timeout_ms: 10000
  - name: Add a mug
    click: "#add-to-cart"
    expect: [{text: "1", in: "#cart-count"}]
    timeout_ms: 6000
  - name: Add another
    click: "#add-to-cart"
    expect: [{text: "2", in: "#cart-count"}]
    timeout_ms: 6000
  - name: Open the kettle
    goto: /products/kettle
    expect: [{text: "€64.00", in: "#price"}]
    timeout_ms: 10000
  - name: Add the kettle
    click: "#add-to-cart"
    expect: [{text: "3", in: "#cart-count"}]
    timeout_ms: 6000
  - name: Check the subtotal
    click: "#cart-link"
    expect: [{text: "€100.00", in: "#subtotal"}]
    timeout_ms: 6000
