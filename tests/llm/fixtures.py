import os

import pytest

from nations_royale_env.llm import model


@pytest.fixture(autouse=True)
def no_keys_and_short_waits(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_", "OPENROUTER_", "MODEL_SERVER_")):
            monkeypatch.delenv(name)
    monkeypatch.setattr(model, "FIRST_WAIT_SECONDS", 0.001)
