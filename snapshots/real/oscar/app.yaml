url: https://store.example
source: site
taxonomy: ../taxonomy.yaml
constraints: ../constraints.txt
requirements:
  - Django<3.3
  - django-haystack<3.4
  - django-phonenumber-field<6
  - django-treebeard<4.5
  - sorl-thumbnail<12.11
  - opentelemetry-distro
  - opentelemetry-exporter-otlp-proto-http
  - opentelemetry-instrumentation-django
  - opentelemetry-instrumentation-sqlite3
seed: python ${app}/seed.py
exclude:
  - locale/
  - migrations/
  - /oscar/__init__.py
  - /oscar/test/
  - /oscar/static/oscar/css/
  - /oscar/static/oscar/img/
  - /oscar/static/oscar/webfonts/
  - /oscar/static/oscar/favicon.ico
  - /oscar/static/oscar/js/bootstrap4/
  - /oscar/static/oscar/js/bootstrap4-datetimepicker/
  - /oscar/static/oscar/js/inputmask/
  - /oscar/static/oscar/js/jquery/
  - /oscar/static/oscar/js/jquery-sortable/
  - /oscar/static/oscar/js/mousewheel/
  - /oscar/static/oscar/js/select2/
  - /oscar/static/oscar/js/tinymce/
mask: false
frontend: ["*.js", "*.css", "*.scss"]
env: {DJANGO_SETTINGS_MODULE: project.settings, DATA_DIR: "${data}", OTEL_METRICS_EXPORTER: none}
processes:
  app:
    command: opentelemetry-instrument python manage.py runserver 127.0.0.1:${port:app} --noreload --insecure
    ready: http://127.0.0.1:${port:app}/dashboard/login/
origins:
  https://store.example: http://127.0.0.1:${port:app}
