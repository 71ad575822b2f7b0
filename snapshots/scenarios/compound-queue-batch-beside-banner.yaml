description: The queue hands out no messages. The storefront's settings fail loudly, and only the banner is lost.
app: shop
journey: buy-in-pounds
template: stalled-consumer-with-decoy
split: test
expect: {fails_at: Pay by Mastercard, shows: could not confirm}
faults:
  - flag: {name: orders.queue_batch_size, variant: '0'}
    resource: order-queue
    type: availability
    alternatives:
      - {layer: backend}
    hops: 2
    evidence:
      - table: metrics
        where: "name = 'messaging.queue.oldest_age' AND value > 3"
      - table: changes
        where: "(attributes->>'flag') = 'orders.queue_batch_size'"
        contains: [orders.queue_batch_size]
  - flag: {name: storefront.banner, variant: sale}
    decoy: true
