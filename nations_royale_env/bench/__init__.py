"""The benchmark: the score, the protocol for language models, runs and their reports."""
