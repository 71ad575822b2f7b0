description: "A reservation needs two connections, and the catalog's pool has one. The browser sees checkout's 502 or 504."
app: shop
journey: buy
template: pool-exhausted
split: dev
seed: 1194963886
expect: {fails_at: Place the order, shows: Something went wrong on our side}
faults:
  - flag: {name: catalog.db_pool_size, variant: '1'}
    resource: catalog-db
    type: availability
    alternatives:
      - {layer: backend}
    hops: 3
    evidence:
      - table: spans
        where: "service = 'catalog' AND is_error AND name = 'acquire catalog-db'"
        contains: [no free connection]
