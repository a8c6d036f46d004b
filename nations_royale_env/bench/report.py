"""The report: every war checked, then the leaderboard as a page, as JSON and as CSV."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from nations_royale_env.bench import leaderboard
from nations_royale_env.bench.agents import READERS
from nations_royale_env.bench.checking import checked_replay
from nations_royale_env.bench.entries import WarId
from nations_royale_env.bench.folder import KIND, PlayerFolder, players_in
from nations_royale_env.bench.progress import RunProgress
from nations_royale_env.bench.summary import WARS_TO_RANK, Summary, as_json
from nations_royale_env.engine.rules import DECISION_TICKS
from nations_royale_env.errors import InputError
from nations_royale_env.files import write_whole
from nations_royale_env.game.replay import Replay
from nations_royale_env.llm.transcript import Exchange, read_exchanges
from nations_royale_env.pages import write_page
from nations_royale_env.render.viewer import write_viewer
from nations_royale_env.runs import file_name, read_manifest, require_same
from nations_royale_env.versions import PACKAGE_VERSION, STAMP

PAGE, JSON_FILE, CSV_FILE = "index.html", "report.json", "report.csv"


def write_report(folders: Sequence[Path], out: Path, viewers: bool = True) -> list[Summary]:
    """Return the players in rank order. A war that fails its check leaves no leaderboard."""
    players = _players_by_label(folders)
    if (out / PAGE).exists() and not (out / JSON_FILE).exists():
        raise InputError(f"{out / PAGE} is not a report's; choose another folder with --out")
    links: dict[tuple[str, WarId], str] = {}
    with RunProgress(shown=True) as progress:
        for label, player in players.items():
            progress.begin(label, 0, len(player.finished))
            for war in player.finished:
                replay = checked_replay(player, war)
                if viewers:
                    links[label, war] = _write_viewer(out, label, player, war, replay)
                progress.advance(label)

    own = [each.summary().model_copy(update={"name": label}) for label, each in players.items()]
    wars = (war for player in players.values() for war in player.finished)
    ranking = leaderboard.in_rank_order(leaderboard.with_published_players(own, wars))
    summaries = [summary for _, summary in ranking]
    write_whole(out / JSON_FILE, as_json(summaries))
    write_whole(out / CSV_FILE, leaderboard.as_csv(summaries))
    write_page(
        out / PAGE,
        "bench/templates/report.html",
        ranking=ranking,
        readers=[each for each in summaries if each.settings.get("kind") in READERS],
        tiers=leaderboard.tiers_of(summaries),
        players=players,
        links=links,
        columns=leaderboard,
        wars_to_rank=WARS_TO_RANK,
        versions=STAMP,
        package_version=PACKAGE_VERSION,
    )
    return summaries


def _players_by_label(folders: Sequence[Path]) -> dict[str, PlayerFolder]:
    """A name that several folders share is told apart by its folder."""
    found = []
    for folder in {folder.resolve(): folder for folder in folders}.values():
        manifest = read_manifest(folder, KIND)
        require_same(manifest.versions, STAMP, str(folder))
        found += [
            (folder, each) for each in players_in(folder, manifest).values() if each.has_begun
        ]
    if not found:
        raise InputError(f"no war has been fought in {', '.join(map(str, folders))}")
    names = Counter(player.name for _, player in found)
    return {
        player.name if names[player.name] == 1 else f"{player.name} ({folder})": player
        for folder, player in found
    }


def _write_viewer(out: Path, label: str, player: PlayerFolder, war: WarId, replay: Replay) -> str:
    """Return the page's URL. Its name changes with all that it shows, so it is written once."""
    entry = player.finished[war]
    mark = file_name(f"{PACKAGE_VERSION} {entry.model_dump_json()}")[-8:]
    link = f"wars/{file_name(label)}/{war}-{mark}.html"
    if not (out / link).exists():
        exchanges = list(read_exchanges(player.transcript_path(war)))
        write_viewer(
            replay,
            out / link,
            dict(_decisions(exchanges)) or None,
            assets=out / "wars",
            title=label,
            back=f"../../{PAGE}",
        )
    return link


def _decisions(exchanges: list[Exchange]) -> Iterator[tuple[int, dict[str, str]]]:
    """Group a retry with its first request: its prompt is the same board with more after it."""
    decisions: list[list[Exchange]] = []
    for exchange in exchanges:
        if decisions and exchange.prompt.startswith(decisions[-1][0].prompt):
            decisions[-1].append(exchange)
        else:
            decisions.append([exchange])
    for index, asked in enumerate(decisions):
        replies = "\n\n[Asked once more]\n".join(map(_reply_text, asked))
        yield index * DECISION_TICKS, {"prompt": asked[-1].prompt, "reply": replies}


def _reply_text(exchange: Exchange) -> str:
    answer = exchange.answer
    reasoning = f"[Reasoning]\n{answer.reasoning}\n\n[Reply]\n" if answer.reasoning else ""
    ending = "" if answer.ending == "complete" else f"\n[{answer.ending.title()}]"
    return reasoning + answer.text + ending
