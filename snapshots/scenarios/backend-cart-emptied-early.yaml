description: Checkout empties the cart before it asks for a quote, so shipping prices an empty parcel.
app: shop
journey: buy
template: steps-out-of-order
split: test
expect: {fails_at: Place the order, shows: €69.90}
faults:
  - message: Guard against double submits
    patch:
      - file: services/checkout/order.py
        find: |2
                  raise ApiError(409, "empty_cart", "Your cart is empty.")
        replace: |2
                  raise ApiError(409, "empty_cart", "Your cart is empty.")
              await _empty_cart(cart_id)
      - file: services/checkout/order.py
        find: |2
              await _empty_cart(cart_id)
              return order_id
        replace: |2
              return order_id
    type: data
    hops: 2
    evidence:
      - table: logs
        where: "service = 'shipping' AND body LIKE 'Rated Parcel(weight=0.2, items=0)%'"
        contains: [items=0]
