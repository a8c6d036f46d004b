"""How `play` and `replay` show a war: a few lines, a page and a film."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from nations_royale_env.game.replay import Result

Html = Annotated[Path | None, typer.Option(help="Write an offline replay viewer to this file.")]
Video = Annotated[Path | None, typer.Option(help="Write a .gif or .mp4 of the war.")]


def check_outputs(video: Path | None) -> None:
    """Fail before the war, not after it."""
    if video:
        from nations_royale_env.render.video import check_video_path

        check_video_path(video)


def show(result: "Result", html: Path | None, video: Path | None) -> None:
    setup = result.replay.setup
    war = f"war {setup.war} of the set" if setup.war else f"war key {setup.key}"
    minutes, seconds = divmod(int(result.seconds), 60)
    print(f"{setup.map.nations[setup.players[0]]} on {setup.map.name}, {setup.tier}, {war}")
    print(f"{result.outcome} at {minutes}:{seconds:02} with {result.share:.1%} of the world")
    print(f"score {result.score:.3f}, {result.orders} orders, {result.refused} refused")
    print(f"digest {result.digest}")
    if html:
        from nations_royale_env.render.viewer import write_viewer

        write_viewer(result.replay, html)
    if video:
        from nations_royale_env.render.video import write_video

        write_video(result.replay, video)
