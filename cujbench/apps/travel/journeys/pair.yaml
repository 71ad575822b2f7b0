name: Hold first class for two
url: https://rail.example
steps:
  - name: Open the site
    goto: /
    expect: [{visible: "#search"}]
    timeout_ms: 10000
  - name: Find trains
    select: {"#from": AMS, "#to": FRA, "#day": fri, "#passengers": "2"}
    click: "#search"
    expect: [{text: "€96.80", in: "#EX121 .price"}]
    timeout_ms: 5500
  - name: Switch to first class
    click: "[data-class=first]"
    expect: [{text: "€145.20", in: "#EX121 .price"}]
    timeout_ms: 5500
  - name: Choose the express
    click: "#EX121 .choose"
    expect: [{text: "€290.40", in: "#total"}, {visible: ".coach"}]
    timeout_ms: 5500
  - name: Come back to the trip
    reload: true
    expect: [{text: "€290.40", in: "#total"}, {visible: ".coach"}]
    timeout_ms: 10000
