"""The games that come with the arena."""
