url: https://office.example
source: site
mask: false  # Its only secrets are the public ones that the seed makes.
taxonomy: ../taxonomy.yaml
constraints: ../constraints.txt
requirements:
  - opentelemetry-distro
  - opentelemetry-exporter-otlp-proto-http
  - opentelemetry-instrumentation-django
  - opentelemetry-instrumentation-sqlite3
seed: python ${app}/seed.py
exclude:
  - locale/
  - vendor/
  - "*.min.js"
  - /django/__init__.py
  - /django/test/
  - /django/conf/app_template/
  - /django/conf/project_template/
  - /django/contrib/admindocs/
  - /django/contrib/flatpages/
  - /django/contrib/gis/
  - /django/contrib/postgres/
  - /django/contrib/redirects/
  - /django/contrib/sitemaps/
  - /django/contrib/syndication/
  - /django/db/backends/mysql/
  - /django/db/backends/oracle/
  - /django/db/backends/postgresql/
frontend: ["*.js", "*.css"]
env:
  DJANGO_SETTINGS_MODULE: project.settings
  DATA_DIR: ${data}
  OTEL_METRICS_EXPORTER: none
processes:
  app:
    command: opentelemetry-instrument python serve.py ${port:app}
    ready: http://127.0.0.1:${port:app}/admin/login/
origins:
  https://office.example: http://127.0.0.1:${port:app}
