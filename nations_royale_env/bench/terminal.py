"""The leaderboard at a terminal."""

from collections.abc import Collection, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from nations_royale_env.bench import leaderboard
from nations_royale_env.bench.agents import READERS
from nations_royale_env.bench.folder import PlayerFolder
from nations_royale_env.bench.leaderboard import Column
from nations_royale_env.bench.summary import WARS_TO_RANK, Figures, Summary
from nations_royale_env.game.tiers import TIERS
from nations_royale_env.pages.figures import MISSING, dollars, number

_SCORE = (Column("Score", "score", lambda score: number(score, 1)),)
_WIDTH_OF_A_LOG = 400  # nothing need be squeezed


def print_run(players: Collection[PlayerFolder]) -> None:
    if summaries := [player.summary() for player in players if player.has_begun]:
        wars = (war for player in players for war in player.finished)
        print_leaderboard(leaderboard.with_published_players(summaries, wars), in_full=False)


def print_leaderboard(summaries: Sequence[Summary], in_full: bool) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_OF_A_LOG
    ranking = leaderboard.in_rank_order(summaries)
    tiers = [tier for tier in TIERS if any(tier in summary.tiers for summary in summaries)]
    priced = any(summary.cost_usd is not None for summary in summaries)
    titles = ["Score", "95% interval", *(f"{tier.title()} won" for tier in tiers)]
    table = _table(None, ["#", "Player"], [*titles, *["Cost"] * priced])
    for rank, summary in ranking:
        wins = [_wins(summary.tiers.get(tier)) for tier in tiers]
        cost = [dollars(summary.cost_usd)] * priced
        score = number(summary.score, 1), _interval(summary)
        table.add_row(str(rank or "-"), summary.name, *score, *wins, *cost)
    console.print(table)
    if not all(summary.ranked for summary in summaries):
        console.print(f"A rank needs the first {WARS_TO_RANK} wars of all four tiers.")
    for summary in summaries:
        if summary.aborted:
            console.print(f"{summary.name}: {summary.aborted} aborted, and left out of the score.")
    if not in_full:
        return

    everyone = [summary for _, summary in ranking]
    readers = [summary for summary in everyone if summary.settings.get("kind") in READERS]
    for title, columns, players in (
        ("Wars and orders", (*_SCORE, *leaderboard.WAR_COLUMNS), everyone),
        ("Replies", leaderboard.REPLY_COLUMNS, readers),
        ("Tokens a decision, time and cost", leaderboard.COST_COLUMNS, readers),
    ):
        if players:
            console.print()
            console.print(_by_tier(title, columns, players))


def _by_tier(title: str, columns: Sequence[Column], summaries: Sequence[Summary]) -> Table:
    table = _table(title, ["Player"], [column.title for column in columns])
    for summary in summaries:
        table.add_row(summary.name, *(column.of(summary) for column in columns), style="bold")
        for tier, figures in summary.tiers.items():
            table.add_row(f"  {tier}", *(column.of(figures) for column in columns))
    return table


def _table(title: str | None, words: Sequence[str], figures: Sequence[str]) -> Table:
    table = Table(
        title=title,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 0, 0, 1),
    )
    for heading in words:
        table.add_column(heading, overflow="fold")
    for heading in figures:  # a heading has a word on each line, so that the table fits 80 columns
        table.add_column("\n".join(heading.rsplit(" ", 1)), justify="right", no_wrap=True)
    return table


def _wins(figures: Figures | None) -> str:
    return f"{figures.won}/{figures.wars}" if figures else "-"


def _interval(figures: Figures) -> str:
    return MISSING if figures.score is None else f"{figures.low:.1f}-{figures.high:.1f}"
