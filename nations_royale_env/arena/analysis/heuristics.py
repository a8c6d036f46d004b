"""What code alone can say of each seat's play. A mean or share of nothing is None, never 0."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from nations_royale_env.arena.events import (
    Attack,
    Board,
    Capture,
    Deploy,
    Error,
    Fortify,
    Trade,
    TurnStarted,
)
from nations_royale_env.arena.log import Kind, MatchLog
from nations_royale_env.pages.figures import number, percent

Figures = dict[str, float | None]


class Heuristic(NamedTuple):
    group: str  # "errors", which every game has, or one of a game's features
    label: str
    show: Callable[[float | None], str] = lambda count: number(count, 1).removesuffix(".0")


_fine = partial(number, places=2)

HEURISTICS = {
    "attacks": Heuristic("attacks", "Attacks"),
    "attacks_per_turn": Heuristic("attacks", "Attacks per turn", _fine),
    "superior_share": Heuristic("attacks", "Made with more troops", percent),
    "mean_advantage": Heuristic("attacks", "Mean troop advantage"),
    "outnumbered": Heuristic("attacks", "Made outnumbered"),
    "favourable_share": Heuristic("attacks", "Defender lost more", percent),
    "peak_territories": Heuristic("territory", "Most territories held"),
    "final_territories": Heuristic("territory", "Held at the end"),
    "captures": Heuristic("territory", "Captured"),
    "losses": Heuristic("territory", "Lost"),
    "deployments": Heuristic("reinforcement", "Deployments"),
    "troops_deployed": Heuristic("reinforcement", "Troops deployed"),
    "fortifications": Heuristic("fortification", "Fortifications"),
    "fortifications_per_turn": Heuristic("fortification", "Fortifications per turn", _fine),
    "fortifications_skipped": Heuristic("fortification", "Turns without one"),
    "trades": Heuristic("cards", "Card trades"),
    "forced_trades": Heuristic("cards", "Forced trades"),
    "first_trade_turn": Heuristic("cards", "Own turn of the first trade"),
    "mean_trade_turn": Heuristic("cards", "Mean own turn of a trade"),
    "errors": Heuristic("errors", "Errors"),
    "unreadable": Heuristic("errors", "Unreadable answers"),
    "errors_per_turn": Heuristic("errors", "Errors per turn", _fine),
}


def heuristics(log: MatchLog) -> list[Figures]:
    """Each seat's figures, for the groups that its game has."""
    plays = [_Play() for _ in log.start.seats]
    _follow(log, plays)
    groups = {"errors", *log.start.features}
    wanted = [key for key, heuristic in HEURISTICS.items() if heuristic.group in groups]
    return [{key: figures[key] for key in wanted} for figures in map(_figures, plays)]


def as_rows(columns: Sequence[Mapping[str, float | None]]) -> list[tuple[str, str, list[str]]]:
    """A table to read: each figure's group, its label and its text in every column."""
    return [
        (group, label, [show(column.get(key)) for column in columns])
        for key, (group, label, show) in HEURISTICS.items()
        if any(key in column for column in columns)
    ]


class _Play:
    """One seat's events by kind, each with the count of the seat's own turns until then."""

    def __init__(self) -> None:
        self.events: defaultdict[type, list[tuple[int, Any]]] = defaultdict(list)
        self.turns = self.held = self.peak = self.captures = self.losses = 0

    def of(self, kind: type[Kind]) -> list[Kind]:
        return [event for _, event in self.events[kind]]

    def turns_of(self, kind: type) -> list[int]:
        return [turn for turn, _ in self.events[kind]]

    def hold(self, territories: int) -> None:
        self.held, self.peak = territories, max(self.peak, territories)

    def per_turn(self, count: int) -> float | None:
        return count / self.turns if self.turns else None


def _follow(log: MatchLog, plays: list[_Play]) -> None:
    seats = range(len(plays))
    for event in log.events:
        if type(event) is TurnStarted:
            for seat in event.seats:
                plays[seat].turns += 1
        elif type(event) is Board:
            for seat in seats:
                plays[seat].hold(event.owners.count(seat))
        elif type(event) is Capture:  # a peak may come and go between two boards
            if event.owner in seats:
                plays[event.owner].captures += 1
                plays[event.owner].hold(plays[event.owner].held + 1)
            if event.loser in seats:
                plays[event.loser].losses += 1
                plays[event.loser].held -= 1
        elif (actor := vars(event).get("seat")) is not None:
            plays[actor].events[type(event)].append((plays[actor].turns, event))


def _figures(play: _Play) -> Figures:
    attacks, errors, trade_turns = play.of(Attack), play.of(Error), play.turns_of(Trade)
    advantages = [attack.attackers - attack.defenders for attack in attacks]
    deploys = [deploy for turn, deploy in play.events[Deploy] if turn]  # not the starting armies
    fortified = play.turns_of(Fortify)
    return {
        "attacks": len(attacks),
        "attacks_per_turn": play.per_turn(len(attacks)),
        "superior_share": _mean(advantage > 0 for advantage in advantages),
        "mean_advantage": _mean(advantages),
        "outnumbered": sum(advantage < 0 for advantage in advantages),
        "favourable_share": _mean(
            attack.defenders - attack.defenders_after > attack.attackers - attack.attackers_after
            for attack in attacks
        ),
        "peak_territories": play.peak,
        "final_territories": play.held,
        "captures": play.captures,
        "losses": play.losses,
        "deployments": len(deploys),
        "troops_deployed": sum(deploy.troops for deploy in deploys),
        "fortifications": len(fortified),
        "fortifications_per_turn": play.per_turn(len(fortified)),
        "fortifications_skipped": play.turns - len({*fortified} - {0}),
        "trades": len(trade_turns),
        "forced_trades": sum(trade.forced for trade in play.of(Trade)),
        "first_trade_turn": min(trade_turns, default=None),
        "mean_trade_turn": _mean(trade_turns),
        "errors": len(errors),
        "unreadable": sum(error.fault == "unreadable" for error in errors),
        "errors_per_turn": play.per_turn(len(errors)),
    }


def _mean(values: Iterable[float]) -> float | None:
    data = list(values)
    return fmean(data) if data else None
