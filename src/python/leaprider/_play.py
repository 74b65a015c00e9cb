"""Play: legal moves and perft, in any game and under any rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._pieces import Library, library_of
from ._positions import Placed, Position, listed, text_of
from ._query import (
    Cells,
    Result,
    Rules,
    Shape,
    Side,
    Size,
    Within,
    ask,
    fields_of,
    limits,
    limits_in,
    loads,
    result,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

# "start", a FEN, rows of letters or Popeye's list of pieces.
Start: TypeAlias = Position | str | Sequence[str] | None


class PlayOptions(Shape, Within, total=False):
    """Each is the command line's flag of that name. `rules` is one `--rule`, or a list of them."""

    game: str | None
    rules: Rules
    turn: Side
    after: str | Sequence[str]
    white: Placed
    black: Placed
    neutral: Placed
    royal: Cells
    letters: str
    board: Size
    library: Library


def ask_in_play(
    kind: str, position: Start, options: Mapping[str, Any], **more: object
) -> _native.Shown:
    fields = dict(options)
    library, within = fields.pop("library", None), limits_in(fields)
    sides = {side: fields[side] for side in ("white", "black", "neutral") if side in fields}
    fields.update({side: listed(placed) for side, placed in sides.items()})
    if not isinstance(after := fields.get("after", ""), str | None):
        fields["after"] = " ".join(after)
    pieces = [piece for side in sides.values() if isinstance(side, Mapping) for piece in side]
    if isinstance(position, Position):
        if library not in (None, position._library):
            raise _native.Error("the position has another library; give it this one")
        own = {name: value for name, value in position._fields.items() if value is not None}
        if twice := sorted(own.keys() & fields.keys()):
            raise _native.Error(f"the position already has its `{twice[0]}`")
        library = position._library
        fields.update(own)
    else:
        fields["position"] = text_of(position)
    return ask(library_of(library, *pieces)._native, kind, {**fields, **more}, within)


@dataclass(frozen=True, kw_only=True)
class Move:
    """A legal move. `move` is the spelling that `after` takes, and a drop has no `from_`."""

    move: str
    notation: str
    piece: str
    from_: str | None
    to: str
    victims: list[str]
    partner: str | None
    becomes: str | None


@dataclass(frozen=True, kw_only=True)
class Moves(Result):
    """A position in play. `details` is keyed by the spellings in `legal`, and `pieces` by cell."""

    turn: Side
    check: bool
    result: Literal["1-0", "0-1", "1/2-1/2"] | None
    count: int
    legal: list[str]
    details: dict[str, Move]
    fen: str | None
    board: str
    pieces: dict[str, dict[str, Any]]
    hands: list[dict[str, Any]]
    holes: list[str]


@dataclass(frozen=True, kw_only=True)
class Perft(Result):
    """If a limit stopped the count, `nodes` is None and `at_least` is what it had come to."""

    nodes: int | None
    depth: int
    exact: bool
    stopped: str | None
    at_least: int | None
    divide: dict[str, int] | None


@dataclass(frozen=True, kw_only=True)
class Export(Result):
    """`ini` is a section of Fairy-Stockfish's variants.ini, and `name` its `UCI_Variant`."""

    name: str
    ini: str


def moves(position: Start = None, **options: Unpack[PlayOptions]) -> Moves:
    """The legal moves, check and the result. With no position it is the game's start."""
    shown = ask_in_play("Moves", position, options)
    report = {"hands": [], "holes": [], **loads(shown.json)}
    details = (Move(**fields_of(Move, {**one, "from_": one["from"]})) for one in report["details"])
    report["details"] = {move.move: move for move in details}
    report["pieces"] = {piece["cell"]: piece for piece in report["pieces"]}
    return result(Moves, shown, report)


def perft(
    position: Start = None, *, depth: int, divide: bool = False, **options: Unpack[PlayOptions]
) -> Perft:
    """Counts the series of so many legal moves. With `divide`, for each first move too."""
    shown = ask_in_play("Perft", position, options, depth=depth, divide=divide)
    return result(Perft, shown, loads(shown.json))


def export(
    game: str,
    *,
    rules: Rules = None,
    name: str | None = None,
    library: Library | None = None,
    **within: Unpack[Within],
) -> Export:
    """A game for Fairy-Stockfish. One that the engine would play differently is refused."""
    fields = {"game": game, "rules": rules, "name": name}
    shown = ask(library_of(library)._native, "Export", fields, limits(**within))
    return result(Export, shown, loads(shown.json))
