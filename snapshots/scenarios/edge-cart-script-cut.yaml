description: The cart page's module is cut short on its way to the browser.
app: shop
journey: fill-cart
template: edge-truncated-asset
split: test
expect: {fails_at: Open the cart, shows: We could not load this page}
faults:
  - edge: {url: /static/cart/page.js, body: truncated}
    type: asset
