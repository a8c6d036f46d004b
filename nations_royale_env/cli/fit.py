"""`nations-royale fit`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from nations_royale_env.errors import InputError
from nations_royale_env.players.personas import load_persona

_ROWS = (
    ("wars", "wars", "{}"),
    ("seconds_per_order", "seconds per order", "{:.2f}"),
    ("sends", "sends", "{:.1%}"),
    ("builds", "builds", "{:.1%}"),
    ("rallies", "rallies", "{:.1%}"),
    ("builds_per_minute", "builds a minute", "{:.2f}"),
    ("mean_share_sent", "mean share sent", "{:.0%}"),
    ("won", "wars won", "{:.0%}"),
    ("score", "mean war score", "{:.2f}"),
    ("seconds", "mean length in seconds", "{:.0f}"),
)


def fit(
    replays: Annotated[list[Path], typer.Argument(help="Replay files, or folders of them.")],
    out: Annotated[Path, typer.Option(help="The persona file to write.")] = Path("persona.json"),
    force: Annotated[bool, typer.Option("--force", help="Replace a persona at --out.")] = False,
) -> None:
    """Fit a persona to stored wars."""
    _check_out(out, force)
    from rich import box, print
    from rich.table import Table

    from nations_royale_env.game.replay import load_replay
    from nations_royale_env.players.fitting import fit_persona

    wars = []
    for path in replays:
        for file in sorted(path.glob("*.json")) if path.is_dir() else [path]:
            if file.resolve() != out.resolve():
                wars.append(load_replay(file))
                try:
                    wars[-1].run()
                except InputError as error:
                    raise InputError(f"{file}: {error}") from None
    found = fit_persona(wars)
    found.persona.save(out)

    table = Table("", box=box.SIMPLE_HEAD, show_edge=False)
    for heading in ("observed", "fitted"):
        table.add_column(heading, justify="right")
    for name, label, form in _ROWS:
        figures = getattr(found.observed, name), getattr(found.fitted, name)
        table.add_row(
            label, *("n/a" if figure is None else form.format(figure) for figure in figures)
        )
    print(table)
    typer.echo(f"By its mix of orders, the nearest shipped persona is {found.nearest}.")
    typer.echo(f"Wrote {out}. Try it: nations-royale play {shlex.quote(str(out))}")


def _check_out(out: Path, force: bool) -> None:
    if out.suffix.lower() != ".json":
        raise InputError(f"a persona file's name ends in .json, unlike {out}")
    if not out.exists():
        return
    try:
        load_persona(out)
    except InputError:
        raise InputError(f"{out} exists and is no persona; choose another --out") from None
    if not force:
        raise InputError(f"{out} exists; choose another --out, or add --force")
