import json
import sys
from typing import NamedTuple

import pytest

from nations_royale_env.cli.main import main
from tests.llm.fixtures import no_keys_and_short_waits  # noqa: F401
from tests.render.browsing import browser, page  # noqa: F401


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in this process, in `tmp_path`."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["nations-royale", *line.split()])
        with pytest.raises(SystemExit) as end:
            main()
        return Ran(end.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def stored(tmp_path):
    """A player's figures in the summary.json of `tmp_path / folder`."""

    def read(name, folder="run"):
        return json.loads((tmp_path / folder / "summary.json").read_text())["players"][name]

    return read
