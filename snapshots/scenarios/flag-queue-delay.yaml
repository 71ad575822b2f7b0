description: The order queue holds each message for 30 seconds. Nothing fails, and no order is confirmed in time.
app: shop
journey: send-abroad
template: queue-delay
split: dev
expect: {fails_at: Pay by Mastercard, shows: could not confirm}
faults:
  - flag: {name: orders.queue_delivery_delay_ms, variant: '30000'}
    resource: order-queue
    type: latency
    hops: 2
    evidence:
      - table: metrics
        where: "name = 'messaging.queue.oldest_age' AND value > 3"
