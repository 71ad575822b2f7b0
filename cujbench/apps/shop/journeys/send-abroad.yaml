name: Send a teapot to France
url: https://shop.example
steps:
  - name: Open the teapot
    goto: /products/teapot
    expect: [{text: "€42.00", in: "#price"}]
    timeout_ms: 10000
  - name: Add it to the cart
    click: "#add-to-cart"
    expect: [{visible: "#checkout-now"}]
    timeout_ms: 6000
  - name: Go to the checkout
    click: "#checkout-now"
    expect: [{visible: "#card"}]
    timeout_ms: 6000
  - name: Enter the address
    fill: {"#email": shopper@example.com, "#street": 3 Example Street, "#postcode": "75011"}
    select: {"#country": FR}
    click: "#quote"
    expect: [{text: "€50.90", in: "#total"}]
    timeout_ms: 6000
  - name: Pay by Mastercard
    select: {"#card": mastercard}
    click: "#place-order"
    expect: [{text: confirmed, in: "#order-status"}, {text: "€50.90", in: "#paid"}]
    timeout_ms: 7000
