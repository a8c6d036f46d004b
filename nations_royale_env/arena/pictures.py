"""A game's board as data to draw: a fixed drawing, and frames that come from the log alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from nations_royale_env.arena.events import Attack, Board, Capture, Deploy, Fortify, Trade
from nations_royale_env.arena.log import MatchLog

Point = tuple[float, float]  # x to the right and y down, as in SVG
Outline = list[Point]

# A seat's name is its colour, in prompts and in pictures.
SEAT_COLOURS = {
    "Red": "#d6453d",
    "Blue": "#3b7dd8",
    "Green": "#3f9e57",
    "Yellow": "#d9a620",
    "Purple": "#8d5cc7",
    "Orange": "#e57b28",
    "Teal": "#22a3a3",
    "Pink": "#dd67a8",
}


@dataclass(frozen=True)
class Shape:
    name: str
    centre: Point  # where its label goes
    outlines: list[Outline] = field(default_factory=list)  # none: draw a disc of `radius`


@dataclass(frozen=True)
class Drawing:
    """Draw the backdrops, then the lines, then the territories."""

    width: float
    height: float
    territories: list[Shape]  # in the order of the log's `territories`
    lines: list[Outline] = field(default_factory=list)  # open paths: borders and sea lanes
    backdrops: list[Shape] = field(default_factory=list)  # labelled scenery, such as continents
    radius: float = 15


class Frame(NamedTuple):
    n: int  # the board as it stands after this event
    turn: int
    owners: tuple[int, ...]
    troops: tuple[int, ...]


def frames(log: MatchLog, *, every_move: bool = False) -> Iterator[Frame]:
    """One frame for each Board event and, with `every_move`, for each move between them.

    Moves are followed only in a game with "reinforcement", where no troop appears unannounced.
    """
    index = {name: place for place, name in enumerate(log.start.territories)}
    follow = every_move and "reinforcement" in log.start.features
    owners: list[int] = []
    troops: list[int] = []

    def add(territory: str | None, count: int) -> None:
        if territory is not None:
            troops[index[territory]] += count

    for event in log.events:
        match event:
            case Board():
                owners, troops = list(event.owners), list(event.troops)
            case _ if not (follow and owners):
                continue
            case Deploy():
                add(event.territory, event.troops)
            case Trade():
                add(event.bonus, event.bonus_troops)
            case Attack():
                add(event.source, event.attackers_after - event.attackers)
                add(event.target, event.defenders_after - event.defenders)
            case Capture():
                owners[index[event.territory]] = event.owner
                troops[index[event.territory]] = event.troops
                add(event.source, -event.troops)
            case Fortify():
                add(event.source, -event.troops)
                add(event.target, event.troops)
            case _:
                continue
        yield Frame(event.n, event.turn, tuple(owners), tuple(troops))
