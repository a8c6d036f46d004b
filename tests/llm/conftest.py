from tests.llm.fixtures import no_keys_and_short_waits  # noqa: F401
