name: Book a seat as a guest
url: https://rail.example
steps:
  - name: Open the site
    goto: /
    expect: [{visible: "#search"}]
    timeout_ms: 10000
  - name: Find trains
    select: {"#from": AMS, "#to": CGN, "#day": fri}
    click: "#search"
    expect: [{text: "€57.20", in: "#EX111 .price"}]
    timeout_ms: 5500
  - name: Choose the express
    click: "#EX111 .choose"
    expect: [{text: "€57.20", in: "#total"}, {visible: ".coach"}]
    timeout_ms: 5500
  - name: Reserve seat 12
    click: "[data-seat$='12']"
    expect: [{text: "€61.20", in: "#total"}]
    timeout_ms: 5500
  - name: Pay by card
    click: "[data-pay=card]"
    expect: [{text: "€61.20", in: "#ticket"}]
    timeout_ms: 5500
