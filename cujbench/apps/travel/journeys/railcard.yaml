name: Book with a railcard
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
  - name: Find trains
    select: {"#from": BRU, "#to": FRA, "#day": fri}
    click: "#search"
    expect: [{text: "€66.00", in: "#EX151 .price"}]
    timeout_ms: 5500
  - name: Choose the express
    click: "#EX151 .choose"
    expect: [{text: "€66.00", in: "#total"}, {visible: ".coach"}]
    timeout_ms: 5500
  - name: Pay with credit
    click: "[data-pay=credit]"
    expect: [{text: "€66.00", in: "#ticket"}, {text: "€84.00", in: "#credit"}]
    timeout_ms: 5500
