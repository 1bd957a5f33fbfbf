"""The application, and making a command out of a job's options."""

import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperCommand

import plytune
from experiments.options import Flag
from plytune.cli.call import DECLARED, Call, Words
from plytune.options import options_of

_SIMPLE_TYPES = (bool, int, float, int | None, float | None)  # any other is given as text
_JSON = inspect.Parameter(
    "json",
    inspect.Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[
        bool, typer.Option("--json", help="Print one JSON object, and nothing else.")
    ],
)

_BOARD = re.compile(r"-[-xo*.\s]{16}", re.IGNORECASE)  # whose first square is empty

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # plain help, and errors of a line or two
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A space before a board keeps it from being read as an option."""
        return super().parse_args(ctx, [" " * bool(_BOARD.match(word)) + word for word in args])


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(plytune.__version__)
        raise typer.Exit


@app.callback()
def overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Find the features and weights of a board-game evaluator by alpha-beta self-play.

    Start with: plytune tune othello
    """


def command(show: Callable[[Any, Any], Words]) -> None:
    """Add a command that runs the API function of the same name as `show`.

    `show` is given the options and the result. It prints the result for a person, and returns the
    command that naturally follows.
    """

    def use(call: Call[Any]) -> None:
        result = call.run(getattr(plytune, show.__name__))
        call.report(result, lambda: show(call.options, result))

    _register(show.__name__, show.__annotations__["options"], use)


def custom_command(use: Callable[[Call[Any]], None]) -> None:
    """Add a command that has more to do than to show a result."""
    _register(use.__name__, get_args(use.__annotations__["call"])[0], use)


def _register(name: str, options: type[Any], use: Callable[[Call[Any]], None]) -> None:
    def invoke(json: bool, **arguments: Any) -> None:
        use(Call(options(**arguments), json))

    DECLARED[name] = options_of(options)
    shown = [*(_for_typer(each, flag) for each, flag in DECLARED[name] if flag.help), _JSON]
    invoke.__signature__ = inspect.Signature(shown)  # type: ignore[attr-defined]
    invoke.__annotations__ = {each.name: each.annotation for each in shown}
    app.command(name, cls=_Command, help=options.__doc__)(invoke)


def _for_typer(parameter: inspect.Parameter, flag: Flag) -> inspect.Parameter:
    kind = parameter.annotation
    if kind not in _SIMPLE_TYPES:
        kind = list[str] if flag.repeats else str
    if parameter.kind == parameter.KEYWORD_ONLY or flag.name:
        name = flag.name or f"--{parameter.name.replace('_', '-')}"
        shown = typer.Option(name, help=flag.help, metavar=flag.metavar)
    else:
        shown = typer.Argument(help=flag.help, metavar=flag.metavar)
    return parameter.replace(annotation=Annotated[kind, shown])
