"""A person fights a war in the browser. It needs the `serve` extra."""
