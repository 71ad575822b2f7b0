url: https://records.example
source: site
mask: false  # Its only secrets are the public ones that the seed makes.
taxonomy: ../taxonomy.yaml
constraints: ../constraints.txt
requirements:
  - opentelemetry-distro
  - opentelemetry-exporter-otlp-proto-http
  - opentelemetry-instrumentation-asgi
  - opentelemetry-instrumentation-sqlite3
  - opentelemetry-instrumentation-threading  # Queries run in a thread pool.
  - setuptools<81  # Older releases import pkg_resources.
seed: python ${app}/seed.py
exclude: ["*.min.js", "*.min.css", "*.bundle.js", /datasette/version.py, /datasette/fixtures.py]
frontend: ["*.js", "*.css"]
env:
  DATA_DIR: "${data}"
  PYTHONUNBUFFERED: "1"
  OTEL_METRICS_EXPORTER: none
  OTEL_EXPORTER_OTLP_PROTOCOL: http/protobuf
processes:
  app:
    # The time limits are generous, so that a busy machine shows the same pages as an idle one.
    command: >-
      opentelemetry-instrument python -m datasette serve ${data}/garden.db ${data}/survey.2019.db
      --host 127.0.0.1 --port ${port:app} --metadata metadata.yml --plugins-dir plugins
      --setting default_page_size 20 --setting force_https_urls 1 --setting sql_time_limit_ms 10000
      --setting facet_time_limit_ms 10000 --setting facet_suggest_time_limit_ms 10000
    ready: http://127.0.0.1:${port:app}/-/static/app.css
origins:
  https://records.example: http://127.0.0.1:${port:app}
