"""The shipped players."""
