name: Buy a bowl in pounds
url: https://shop.example
steps:
  - name: Open the bowl
    goto: /products/bowl
    expect: [{text: "€24.00", in: "#price"}, {text: EUR, in: "#currency"}]
    timeout_ms: 10000
  - name: Switch to pounds
    select: {"#currency": GBP}
    expect: [{text: "£20.88", in: "#price"}]
    timeout_ms: 6000
  - name: Add it to the cart
    click: "#add-to-cart"
    expect: [{visible: "#checkout-now"}]
    timeout_ms: 6000
  - name: Go to the checkout
    click: "#checkout-now"
    expect: [{visible: "#card"}]
    timeout_ms: 6000
  - name: Enter the address
    fill: {"#email": shopper@example.com, "#street": 4 Example Street, "#postcode": N1 9GU}
    select: {"#country": GB}
    click: "#quote"
    expect: [{text: "£32.10", in: "#total"}]
    timeout_ms: 6000
  - name: Pay by Mastercard
    select: {"#card": mastercard}
    click: "#place-order"
    expect: [{text: confirmed, in: "#order-status"}, {text: "£32.10", in: "#paid"}]
    timeout_ms: 7000
