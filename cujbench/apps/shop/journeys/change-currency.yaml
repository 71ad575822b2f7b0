name: Shop in another currency
url: https://shop.example
steps:
  - name: Open the shop
    goto: /
    expect: [{text: "€89.00", in: "[data-sku=lamp]"}, {text: EUR, in: "#currency"}]
    timeout_ms: 10000
  - name: Switch to dollars
    select: {"#currency": USD}
    expect: [{text: "$103.69", in: "[data-sku=lamp]"}]
    timeout_ms: 6000
  - name: Open the lamp
    click: "[data-sku=lamp]"
    expect: [{text: "$103.69", in: "#price"}]
    timeout_ms: 6000
  - name: Switch to yen
    select: {"#currency": JPY}
    expect: [{text: "¥15,887", in: "#price"}]
    timeout_ms: 6000
