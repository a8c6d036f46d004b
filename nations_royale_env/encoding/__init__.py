"""Boards to arrays, actions to orders, and masks."""
