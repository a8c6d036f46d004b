"""`nations-royale play`."""

from pathlib import Path
from typing import Annotated

import typer

from nations_royale_env.cli.showing import Html, Video, check_outputs, show


def play(
    player: Annotated[
        str, typer.Argument(help="A shipped player, a persona file, or module:callable.")
    ] = "reference",
    tier: Annotated[str, typer.Option(help="easy, medium, hard, extreme or brutal.")] = "easy",
    war: Annotated[int | None, typer.Option(help="A war of set v1, from 1 to 60.")] = None,
    seed: Annotated[int | None, typer.Option(help="Or a seed's war; 0 by default.")] = None,
    world: Annotated[
        str, typer.Option("--map", help="world, duel, small, random or a map file.")
    ] = "world",
    nation: Annotated[str | None, typer.Option(help="The nation to play.")] = None,
    save: Annotated[Path | None, typer.Option(help="Write the replay to this file.")] = None,
    html: Html = None,
    video: Video = None,
) -> None:
    """Fight one war."""
    from nations_royale_env import fight

    check_outputs(video)
    result = fight.play(player, tier, war=war, seed=seed, map=world, nation=nation)
    if save:
        result.replay.save(save)
    show(result, html, video)
