"""Northline, a rail-ticket site of micro-frontends. It is described in `app.yaml`."""
