name: Sign in at the second try
url: https://shop.example
steps:
  - name: Open the sign-in page
    goto: /sign-in
    expect: [{visible: "#password"}]
    timeout_ms: 10000
  - name: Mistype the password
    fill: {"#email": shopper@example.com, "#password": kettle-and-jug}
    click: "#sign-in"
    expect: [{text: do not match, in: main}]
    timeout_ms: 6000
  - name: Sign in
    fill: {"#password": kettle-and-mug}
    click: "#sign-in"
    expect: [{text: shopper@example.com, in: "#signed-in"}]
    timeout_ms: 6000
  - name: Open the order history
    click: "#to-orders"
    expect: [{text: H-5C1E07A2, in: main}]
    timeout_ms: 6000
