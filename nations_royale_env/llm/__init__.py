"""Asking language models: routes, retries, usage, prices and a cost cap. It knows no game.

Start at `session.Session`. Everything here imports without the `llm` extra, which only the HTTP
routes and the prices need.
"""

DEFAULT_TIMEOUT = 600.0  # seconds for one try
DEFAULT_RETRIES = 4  # further tries after a passing fault
DEFAULT_CONCURRENCY = 8
