description: The edge sends a module's request to the page, so a 200 brings HTML where a script should be.
app: shop
journey: past-order
template: edge-rewrite-asset
split: test
expect: {fails_at: Go to sign-in, shows: We could not load this page, console: MIME type}
faults:
  - edge: {url: /static/account/*, rewrite: {/static/account/sign-in.js: /sign-in}}
    type: asset
