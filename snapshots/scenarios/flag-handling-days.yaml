description: Shipping adds 48 days to every estimate. Each step passes, with express at 49 working days.
app: shop
journey: choose-express
template: inflated-estimate
split: test
expect: {passes: true, shows: 'Express, 49 working days'}
faults:
  - flag: {name: shipping.handling_days, variant: '48'}
    type: data
    evidence:
      - table: dom
        where: step >= 4
        contains: [49 working days]
      - table: changes
        where: "(attributes->>'flag') = 'shipping.handling_days'"
        contains: [shipping.handling_days]
