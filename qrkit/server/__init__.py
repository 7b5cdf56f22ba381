"""`qrkit serve`: an HTTP API with the commands' JSON, and a web page over it."""
