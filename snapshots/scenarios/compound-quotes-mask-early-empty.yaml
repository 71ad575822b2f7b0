description: Quotes arrive with no body, which hides that checkout would charge for an empty parcel.
app: shop
journey: buy
template: empty-body-masks-steps-out-of-order
split: test
expect: {fails_at: Enter the address, shows: Something went wrong}
faults:
  - edge: {url: /api/shipping/quotes, body: empty}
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
