description: The queue hands out batches of no messages, so no order is ever confirmed. Nothing logs an error.
app: shop
journey: buy
template: stalled-consumer
split: test
seed: 1414377986
expect: {fails_at: Place the order, shows: could not confirm}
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
