"""The `nations-royale` command."""

import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from nations_royale_env.errors import InputError, UnfinishedError

_COMMANDS = ("play", "replay", "bench", "report", "serve", "fit", "arena")

app = typer.Typer(
    help="Fight, watch and score wars of Nations Royale.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _root() -> None:
    pass


for _name in _COMMANDS:
    if find_spec(f"nations_royale_env.cli.{_name}"):
        _command = getattr(import_module(f"nations_royale_env.cli.{_name}"), _name)
        if isinstance(_command, typer.Typer):
            app.add_typer(_command, name=_name)
        else:
            app.command()(_command)


def main() -> None:
    try:
        app(prog_name="nations-royale")
    except (InputError, UnfinishedError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
