url: https://cms.example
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
  - tests/
  - test/
  - locale/
  - /wagtail/**/static/
  - /wagtail/project_template/
  - /wagtail/__init__.py
frontend: ["*.js", "*.css"]
env:
  DJANGO_SETTINGS_MODULE: project.settings
  DATA_DIR: ${data}
  OTEL_EXPORTER_OTLP_PROTOCOL: http/protobuf
  OTEL_METRICS_EXPORTER: none
processes:
  app:
    command: opentelemetry-instrument python manage.py runserver 127.0.0.1:${port:app} --noreload --insecure
    ready: http://127.0.0.1:${port:app}/admin/login/
origins:
  https://cms.example: http://127.0.0.1:${port:app}
