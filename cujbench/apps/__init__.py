"""The reference applications. Each is described by an `app.yaml`, as anyone's own app is."""
