"""Builds the world map from Natural Earth. It needs the `mapbuild` extra; playing does not."""
