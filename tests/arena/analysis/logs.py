"""Small logs of a made-up game, written event by event."""

from nations_royale_env.arena import events as e
from nations_royale_env.arena.folder import run_folder
from nations_royale_env.arena.log import read_log
from nations_royale_env.arena.pictures import SEAT_COLOURS

ALL_FEATURES = ["attacks", "reinforcement", "fortification", "cards", "territory"]
RED, BLUE, GREEN = range(3)


def attack(seat, source, target, defender, before, after):
    return e.Attack(
        seat=seat,
        source=source,
        target=target,
        defender=defender,
        attackers=before[0],
        defenders=before[1],
        attackers_after=after[0],
        defenders_after=after[1],
    )


def chat(said="Let us keep the peace.", thought="I will strike first."):
    """One turn in which Red talks, and nothing else happens."""
    return [
        e.Board(owners=[0, 1, 0, 1, 0], troops=[1, 2, 3, 4, 5]),
        e.TurnStarted(seats=[RED], label="Round 1"),
        e.Message(seat=RED, to=None, text=said),
        e.Thought(seat=RED, phase="chat", text=thought),
        e.Board(owners=[0, 0, 0, 1, 0], troops=[1, 2, 3, 4, 5]),
    ]


def write_log(
    folder,
    index=0,
    players=("local:ant", "local:bee"),
    winner=0,
    events=None,
    *,
    series="toy-a",
    game="toy",
    features=ALL_FEATURES,
    time=None,
):
    with run_folder(folder):
        pass
    kinds = {"local": "model", "openai": "model", "human": "human"}
    seats = [
        e.Seat(name=name, player=player, kind=kinds.get(player.partition(":")[0], "bot"))
        for name, player in zip(SEAT_COLOURS, players, strict=False)
    ]
    match = f"{series}-{index:05d}"
    start = e.MatchStarted(
        match=match,
        index=index,
        game=game,
        seed=index,
        seats=seats,
        territories=list("ABCDE"),
        features=features,
    )
    end = e.MatchEnded(winner=winner, reason="conquest")
    lines, turn = [], 0
    for n, event in enumerate([start, *(chat() if events is None else events), end]):
        turn += isinstance(event, e.TurnStarted)
        stamp = {"n": n, "turn": turn, "time": 1.7e9 + (index if time is None else time)}
        lines.append(event.model_copy(update=stamp).model_dump_json() + "\n")
    path = folder / "matches" / f"{match}.jsonl"
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def make_log(folder, **keywords):
    return read_log(write_log(folder, **keywords))


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}
