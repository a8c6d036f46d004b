"""A match as steps for the replay's scrubber."""

from typing import Any

from nations_royale_env.arena.analysis.extraction import Turn
from nations_royale_env.arena.events import (
    Capture,
    Error,
    Event,
    MatchEnded,
    Message,
    Seat,
    Thought,
    TurnStarted,
)
from nations_royale_env.arena.log import MatchLog
from nations_royale_env.arena.pictures import Frame, frames
from nations_royale_env.arena.telling import tell


def replay_values(log: MatchLog, turns: list[Turn]) -> dict[str, Any]:
    """A step is [event, turn, kind, seat, text, changes, marked, to]: see assets/replay.js."""
    seats = log.start.seats
    place = {name: index for index, name in enumerate(log.start.territories)}
    changes = _changes(log)
    steps = []
    for turn in turns:
        for event in turn.events:
            kind, text = _told(event, seats)
            changed = changes.get(event.n, [])
            if not (kind or changed):
                continue
            fields = vars(event)
            seat = event.owner if type(event) is Capture else fields.get("seat")
            names = (fields.get("target") or fields.get("territory"), fields.get("source"))
            marked = [place[name] for name in names if name in place]
            steps.append(
                [event.n, turn.number, kind, seat, text, changed, marked, fields.get("to")]
            )
    colours = [seat.name for seat in seats]
    data = {"seats": colours, "turns": [turn.label for turn in turns], "steps": steps}
    return {"data": data, "has_words": any(step[2] in ("message", "thought") for step in steps)}


def _told(event: Event, seats: list[Seat]) -> tuple[str, str]:
    if sentence := tell(event, seats):
        return "move", sentence
    match event:
        case TurnStarted():
            return "turn", seats[event.seats[0]].name + "'s turn" if len(event.seats) == 1 else ""
        case Message() | Thought():
            return event.kind, event.text
        case Error():
            instead = f". Instead: {event.default}" if event.default else ""
            return "error", f"{seats[event.seat].name}, {event.fault}: {event.reason}{instead}"
        case MatchEnded():
            result = "A draw" if event.winner is None else f"{seats[event.winner].name} wins"
            return "move", f"{result} ({event.reason})"
    return "", ""


def _changes(log: MatchLog) -> dict[int, list[int]]:
    """By event: the territory, owner and troops of all that it changed, in one flat list."""
    unseen = (-2,) * len(log.start.territories)
    changes, before = {}, Frame(0, 0, unseen, unseen)
    for frame in frames(log, every_move=True):
        cells = zip(frame.owners, frame.troops, before.owners, before.troops, strict=True)
        changes[frame.n] = [
            number
            for place, (owner, troops, old_owner, old_troops) in enumerate(cells)
            if troops != old_troops or owner != old_owner
            for number in (place, owner, troops)
        ]
        before = frame
    return changes
