name: Buy a kettle
url: https://shop.example
steps:
  - name: Open the shop
    goto: /
    expect: [{text: "€64.00", in: "[data-sku=kettle]"}]
    timeout_ms: 10000
  - name: Open the kettle
    click: "[data-sku=kettle]"
    expect: [{text: "€64.00", in: "#price"}]
    timeout_ms: 6000
  - name: Add it to the cart
    click: "#add-to-cart"
    expect: [{visible: "#checkout-now"}, {text: "1", in: "#cart-count"}]
    timeout_ms: 6000
  - name: Go to the checkout
    click: "#checkout-now"
    expect: [{visible: "#card"}]
    timeout_ms: 6000
  - name: Enter the address
    fill: {"#email": shopper@example.com, "#street": 1 Example Street, "#postcode": "10115"}
    click: "#quote"
    expect: [{text: "€70.90", in: "#total"}]
    timeout_ms: 6000
  - name: Place the order
    click: "#place-order"
    expect: [{text: confirmed, in: "#order-status"}, {text: "€70.90", in: "#paid"}]
    timeout_ms: 7000
