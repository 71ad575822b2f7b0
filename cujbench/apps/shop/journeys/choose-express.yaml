name: Price a vase by express
url: https://shop.example
steps:
  - name: Open the vase
    goto: /products/vase
    expect: [{text: "€36.00", in: "#price"}]
    timeout_ms: 10000
  - name: Add it to the cart
    click: "#add-to-cart"
    expect: [{visible: "#checkout-now"}]
    timeout_ms: 6000
  - name: Go to the checkout
    click: "#checkout-now"
    expect: [{visible: "#card"}]
    timeout_ms: 6000
  - name: Enter the postcode
    fill: {"#postcode": "10115"}
    click: "#quote"
    expect: [{text: "€41.90", in: "#total"}]
    timeout_ms: 6000
  - name: Choose express
    click: "[data-delivery=express]"
    expect: [{text: "€48.90", in: "#total"}]
    timeout_ms: 6000
