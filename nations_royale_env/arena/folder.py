"""An arena's run folder."""

from nations_royale_env.files import PathLike
from nations_royale_env.runs import RunFolder


def run_folder(path: PathLike) -> RunFolder:
    """Each log and the database carry their own versions, so the folder as a whole has none."""
    return RunFolder(path, kind="arena", versions={}, owns=("matches", "arena.db", "site"))
