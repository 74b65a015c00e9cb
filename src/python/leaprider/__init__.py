"""Fairy chess: define pieces, games and rules, play them, and solve their problems.

>>> import leaprider
>>> leaprider.unguard("queen", 8).total
92
"""

from ._experiments import Outcome, run, sweep
from ._native import VERSION, Error
from ._pieces import Description, GuardGraph, Library, Piece
from ._play import Export, Move, Moves, Perft, export, moves, perft
from ._positions import Guards, Position, Reach, Safe, guards, safe
from ._problems import Arrangement, Formula, Problem, Solution, cover, merge, unguard
from ._setups import Breach, Rank, Setup, chess960
from ._solving import Ending, Node, PopeyeFile, PopeyeProblem, Solutions, ending, popeye, solve

__version__ = VERSION

__all__ = [
    "Arrangement",
    "Breach",
    "Description",
    "Ending",
    "Error",
    "Export",
    "Formula",
    "GuardGraph",
    "Guards",
    "Library",
    "Move",
    "Moves",
    "Node",
    "Outcome",
    "Perft",
    "Piece",
    "PopeyeFile",
    "PopeyeProblem",
    "Position",
    "Problem",
    "Rank",
    "Reach",
    "Safe",
    "Setup",
    "Solution",
    "Solutions",
    "chess960",
    "cover",
    "ending",
    "export",
    "guards",
    "merge",
    "moves",
    "perft",
    "popeye",
    "run",
    "safe",
    "solve",
    "sweep",
    "unguard",
]
