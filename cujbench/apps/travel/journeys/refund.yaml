name: Refund a ticket
url: https://rail.example
steps:
  - name: Open the members' page
    goto: /account
    expect: [{visible: "#sign-in"}, {visible: "#search"}]
    timeout_ms: 10000
  - name: Sign in
    fill: {"#number": "7001", "#pin": "2468"}
    click: "#sign-in"
    expect: [{text: "€150.00", in: "#credit"}, {visible: ".ticket"}]
    timeout_ms: 5500
  - name: Ask for a refund
    click: "[data-refund]"
    expect: [{text: "€27.72", in: "#refund"}]
    timeout_ms: 5500
  - name: Confirm the refund
    click: "#confirm"
    expect: [{visible: "#refunded"}, {text: "€177.72", in: "#credit"}]
    timeout_ms: 5500
