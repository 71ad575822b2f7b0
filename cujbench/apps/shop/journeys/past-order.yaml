name: Look up a past order
url: https://shop.example
steps:
  - name: Open the shop
    goto: /
    expect: [{visible: "[data-sku=kettle]"}]
    timeout_ms: 10000
  - name: Go to sign-in
    click: "#account-link"
    expect: [{visible: "#password"}]
    timeout_ms: 6000
  - name: Sign in
    fill: {"#email": shopper@example.com, "#password": kettle-and-mug}
    click: "#sign-in"
    expect: [{text: shopper@example.com, in: "#signed-in"}]
    timeout_ms: 6000
  - name: Open the order history
    click: "#to-orders"
    expect: [{text: H-5C1E07A2, in: main}]
    timeout_ms: 6000
  - name: Open the order
    click: "a[href='/orders/H-5C1E07A2']"
    expect: [{text: delivered, in: "#order-status"}, {text: "€95.90", in: "#paid"}]
    timeout_ms: 6000
