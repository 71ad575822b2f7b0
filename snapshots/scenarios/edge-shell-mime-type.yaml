description: "The shell's module arrives as plain text, and the browser refuses to run it."
app: shop
journey: past-order
template: edge-asset-header
split: dev
expect: {fails_at: Open the shop, console: MIME type}
faults:
  - edge: {url: /static/shell/main.js, header: {content-type: text/plain}}
    type: asset
