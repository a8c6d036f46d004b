"""The options of every command that picks one war."""

from typing import Annotated

import typer

Tier = Annotated[str, typer.Option(help="easy, medium, hard, extreme or brutal.")]
WarNumber = Annotated[int | None, typer.Option(help="A war of set v1, from 1 to 60.")]
Seed = Annotated[int | None, typer.Option(help="Or a seed's war; 0 by default.")]
World = Annotated[str, typer.Option("--map", help="world, duel, small, random or a map file.")]
Nation = Annotated[str | None, typer.Option(help="The nation to play.")]
