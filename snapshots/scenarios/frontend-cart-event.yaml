description: The cart announces changes under a name that the badge does not listen for.
app: shop
journey: buy
template: misnamed-event
split: dev
expect: {fails_at: Add it to the cart, shows: Added to your cart}
faults:
  - message: Tidy the cart client
    patch:
      - file: web/cart/client.js
        find: |
          quantity: 1 });
            emit("cart:changed", cart);
        replace: |
          quantity: 1 });
            emit("cart:change", cart);
      - file: web/cart/client.js
        find: |2
            emit("cart:changed", cart);
            return cart;
        replace: |2
            emit("cart:change", cart);
            return cart;
    type: contract
    evidence:
      - table: requests
        where: "path = '/static/cart/client.js'"
        contains: ['cart:change']
      - table: requests
        where: "path = '/static/cart/badge.js'"
        contains: ['cart:changed']
