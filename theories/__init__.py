"""The bundled theories."""
