"""Thin commands. They import the library inside their bodies, so that --help is quick."""
