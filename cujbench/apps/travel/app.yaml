source: src
frontend: ["web/*"]
taxonomy: taxonomy.yaml
flags: flags.json
noise: noise.yaml
mask: false

env:
  FLAGS_FILE: ${flags}
  DATA_DIR: ${data}
  PASS_SECRET: "${seed}"
  TIMETABLE_ADDRESS: 127.0.0.1:${port:timetable}
  FARES_ADDRESS: 127.0.0.1:${port:fares}
  WALLET_ADDRESS: 127.0.0.1:${port:wallet}

# The services need only the standard library, and start sooner without site-packages (-S).
processes:
  portal:
    command: ["${python}", -S, -m, rail.portal]
    env: {PORT: "${port:portal}", RELEASE: "${revision}"}
    ready: http://127.0.0.1:${port:portal}/ready
    code: ["rail/portal/*", "web/*"]
  timetable:
    command: ["${python}", -S, -m, rail.timetable]
    env: {PORT: "${port:timetable}", RELEASE: "${revision}"}
    ready: http://127.0.0.1:${port:timetable}/ready
    code: ["rail/timetable/*"]
  fares:
    command: ["${python}", -S, -m, rail.fares]
    env: {PORT: "${port:fares}", RELEASE: "${revision}"}
    ready: http://127.0.0.1:${port:fares}/ready
    code: ["rail/fares/*"]
  booking:
    command: ["${python}", -S, -m, rail.booking]
    env: {PORT: "${port:booking}", RELEASE: "${revision}"}
    ready: http://127.0.0.1:${port:booking}/ready
    code: ["rail/booking/*"]
  wallet:
    command: ["${python}", -S, -m, rail.wallet]
    env: {PORT: "${port:wallet}", RELEASE: "${revision}"}
    ready: http://127.0.0.1:${port:wallet}/ready
    code: ["rail/wallet/*"]

origins:
  https://rail.example:
    routes:
      /api/stations: http://127.0.0.1:${port:timetable}
      /api/running: http://127.0.0.1:${port:timetable}
      /api/seats: http://127.0.0.1:${port:timetable}
      /api/offers: http://127.0.0.1:${port:fares}
      /api/holds: http://127.0.0.1:${port:booking}
      /api/tickets: http://127.0.0.1:${port:booking}
      /api/refunds: http://127.0.0.1:${port:booking}
      /api/passes: http://127.0.0.1:${port:wallet}
      /api/wallet: http://127.0.0.1:${port:wallet}
      /: http://127.0.0.1:${port:portal}
      /otlp: telemetry

traffic:
  command: ["${python}", -S, "${app}/traffic.py", "${edge}", "${seed}"]
  before_s: 3.5
  after_s: 2
