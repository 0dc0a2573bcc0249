"""The bundled scenarios: `NAME.yaml`, and the pattern files that they read."""
