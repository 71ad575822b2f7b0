name: Find a mug and take two
url: https://shop.example
steps:
  - name: Open the shop
    goto: /
    expect: [{visible: "[data-sku=kettle]"}]
    timeout_ms: 10000
  - name: Search for tea
    fill: {"#query": tea}
    click: "#search button"
    expect: [{text: Results for, in: main}, {visible: "[data-sku=mug]"}]
    timeout_ms: 6000
  - name: Open the mug
    click: "[data-sku=mug]"
    expect: [{text: "€18.00", in: "#price"}, {text: You may also like, in: main}]
    timeout_ms: 6000
  - name: Add it to the cart
    click: "#add-to-cart"
    expect: [{visible: "#checkout-now"}, {text: "1", in: "#cart-count"}]
    timeout_ms: 6000
  - name: Open the cart
    click: "#cart-link"
    expect: [{text: "€18.00", in: "#subtotal"}]
    timeout_ms: 6000
  - name: Take one more
    click: "[aria-label='One more']"
    expect: [{text: "€36.00", in: "#subtotal"}]
    timeout_ms: 6000
