import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from nations_royale_env.runs import Journal
from tests.bench.killer import CONCURRENCY
from tests.bench.readers import served
from tests.llm.server import MockServer

KILLS = 20


def untimed(value):
    if not isinstance(value, dict):
        return value
    return {key: untimed(v) for key, v in value.items() if key != "at" and "seconds" not in key}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_run_killed_at_20_random_moments_ends_as_an_unbroken_one(tmp_path, stored):
    pytest.importorskip("pydantic_ai")
    with MockServer(served) as server:
        killer = [sys.executable, "-m", "tests.bench.killer", server.url, tmp_path, str(KILLS)]
        output = subprocess.check_output(killer, cwd=Path(__file__).parents[2], timeout=600)
    lives = list(map(json.loads, output.splitlines()))
    assert [life["exit"] for life in lives] == [-signal.SIGKILL] * KILLS + [0]

    whole = stored("local:reader", "unbroken")
    assert untimed(stored("local:reader", "killed")) == untimed(whole)
    for path in (tmp_path / "unbroken").glob("players/*/easy-*"):
        twin = tmp_path / "killed" / path.relative_to(tmp_path / "unbroken")
        if path.suffix == ".json":
            assert twin.read_text() == path.read_text()
        else:
            assert list(map(untimed, Journal(twin))) == list(map(untimed, Journal(path)))

    for number, life in enumerate(lives):
        asked = {request.prompt for request in server.requests if f"/{number}/" in request.path}
        assert not asked.intersection(life["answered"])
    assert len(server.requests) <= 2 * whole["requests"] + KILLS * CONCURRENCY
