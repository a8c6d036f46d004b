"""The list of what has happened since the last decision."""

from nations_royale_env.engine.state import MAX_EVENTS, Board, Event
from nations_royale_env.jit import kernel


@kernel
def report(board: Board, happening: int, nation: int, other: int, province: int) -> Event:
    event = board.events[min(board.event_count, MAX_EVENTS)]
    board.event_count += 1
    event.tick, event.happening, event.province = board.tick, happening, province
    event.nation, event.other = nation, other
    event.troops = event.garrison_before = event.garrison_after = 0
    return event


@kernel
def clear_news(board: Board) -> None:
    board.event_count = 0
