"""An arena's run folder, and what has been spent in it."""

from collections.abc import Iterator
from contextlib import suppress

from nations_royale_env.arena.analysis.verdicts import judge_answers
from nations_royale_env.arena.events import Reply
from nations_royale_env.arena.log import log_paths, read_ends, read_log
from nations_royale_env.errors import InputError
from nations_royale_env.files import PathLike
from nations_royale_env.llm.session import Session
from nations_royale_env.runs import RunFolder


def run_folder(path: PathLike) -> RunFolder:
    """Each log and the database carry their own versions, so the folder as a whole has none."""
    return RunFolder(path, kind="arena", versions={}, owns=("arena.db", "site"))


def stored_replies(folder: PathLike) -> Iterator[tuple[str, Reply]]:
    """Each reply, with its player, in every match with a model. Damaged logs are passed over."""
    for path in log_paths(folder):
        with suppress(InputError):
            seats = read_ends(path)[0].seats
            if any(seat.kind == "model" for seat in seats):
                yield from ((seats[r.seat].player, r) for r in read_log(path).of(Reply))


def count_spent(session: Session, folder: PathLike) -> None:
    """Count what earlier runs paid, since a cost cap is for the whole folder."""
    for player, reply in stored_replies(folder):
        session.budget.count(player, reply.cost_usd)
    session.count_earlier(judge_answers(folder))
