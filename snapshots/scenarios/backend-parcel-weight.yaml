description: "A parcel's weight is in grams, and the carrier reads it as kilograms."
app: shop
journey: send-abroad
template: unit-mix-up
split: dev
expect: {fails_at: Enter the address, shows: '€1,007.90'}
faults:
  - message: Simplify parcel packing
    patch:
      - file: services/shipping/parcel.py
        find: |2
              return Parcel(weight=(contents + PACKAGING) / 1000, items=items)
        replace: |2
              gross = contents + PACKAGING
              return Parcel(weight=gross, items=items)
    type: data
    evidence:
      - table: logs
        where: "service = 'shipping' AND body LIKE 'Rated Parcel(weight=1000, items=1) to FR%'"
        contains: [weight=1000]
