import sqlite3
from contextlib import closing

import pytest

from nations_royale_env.arena.analysis import bradley_terry


@pytest.fixture
def query(tmp_path):
    def rows(sql, folder=tmp_path):
        with closing(sqlite3.connect(folder / "arena.db")) as db, db:
            return db.execute(sql).fetchall()

    return rows


@pytest.fixture
def few_resamples(monkeypatch):
    monkeypatch.setattr(bradley_terry, "RESAMPLES", 2)
