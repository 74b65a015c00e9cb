"""Finds how far the solver gets along sequences of the OEIS, and writes docs/results.md.

usage: python3 benches/records/results.py target/release/leaprider > docs/results.md

Each line of sequences.jsonl has a sequence, its command and the field that holds its terms; the
sides to try, as `from`, `step` and perhaps `to`; the `last` side published, with its `credit`; and
some published `terms`. `second` says how terms past the last are confirmed: by two `engines` of the
solver, or by a `transfer` matrix. The exit status is 1 if any two values differ.
"""

import argparse
import itertools
import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transfer import count_unguards, read_dimacs

STOPPED_BY_LIMIT = 3
# A board that takes this share of the limit is the last to be tried.
LAST_SHARE = 0.4

HEAD = """\
# Results

How far the solver gets along sequences of the [OEIS](https://oeis.org), whose contributors found the
published terms. The entries used are stored copies, and the live ones may have more.

`python3 benches/records/results.py target/release/leaprider > docs/results.md` writes this page. It
runs `leaprider COMMAND --board N` for rising N, with two cores, 4 GB and {seconds:g} s for each board, and
stops after a board that takes {share:.0%} of that. A side marked + is the last that was asked for. Each
term is compared with the published one, where the script has it. [Speed](speed.md#reach) has the
methods' own benchmark.

| Sequence | Command | Last published | Credit | Reached | Seconds |
|---|---|---|---|--:|--:|"""

SECOND_OPINIONS = {
    "engines": "Each is found by both `--engine search` and `--engine frontier`.",
    "transfer": "Each is found by the solver and by `benches/records/transfer.py`.",
}


@dataclass(frozen=True)
class Term:
    side: int
    value: int
    seconds: float


@dataclass(frozen=True)
class Solver:
    program: str
    seconds: float

    def term(self, entry: dict[str, Any], side: int, *more: str) -> Term | None:
        """`None` if a limit stops the search."""
        command = [self.program, *entry["command"].split(), "--board", str(side), *more, "--json"]
        command += ["--threads", "2", "--memory-limit", "4G", "--time-limit", str(self.seconds)]
        start = time.monotonic()
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
        if ran.returncode == STOPPED_BY_LIMIT:
            return None
        if ran.returncode:
            sys.exit(f"{' '.join(command)}: {ran.stderr}")
        return Term(side, json.loads(ran.stdout)[entry["field"]], time.monotonic() - start)

    def terms(self, entry: dict[str, Any]) -> list[Term]:
        terms = []
        for side in itertools.count(entry["from"], entry.get("step", 1)):
            if side > entry.get("to", side) or not (term := self.term(entry, side)):
                break
            if entry["terms"].get(str(side), term.value) != term.value:
                sys.exit(f"{entry['sequence']} is not {term.value} on side {side}")
            terms.append(term)
            if term.seconds > LAST_SHARE * self.seconds:
                break
        return terms

    def confirms(self, entry: dict[str, Any], term: Term) -> bool:
        if entry["second"] == "engines":
            found = [self.term(entry, term.side, "--engine", by) for by in ("search", "frontier")]
            values = [other.value if other else None for other in found]
        else:
            piece = entry["command"].split()[1]
            graph = [self.program, "graph", piece, "--board", str(term.side), "--format", "dimacs"]
            text = subprocess.run(graph, capture_output=True, text=True, check=True).stdout
            values = [count_unguards(read_dimacs(text), term.side)]
        if set(values) - {None, term.value}:
            sys.exit(f"{entry['sequence']} on side {term.side} is {term.value} and {values}")
        return None not in values


def row(entry: dict[str, Any], terms: list[Term]) -> str:
    name, last = entry["sequence"], entry["last"]
    value = entry["terms"].get(str(last))
    cells = [f"[{name}](https://oeis.org/{name})", f"`{entry['command']}`"]
    cells += [f"{last}×{last}" + (f": {value}" if value else ""), entry["credit"]]
    if terms:
        side, seconds = terms[-1].side, terms[-1].seconds
        cells += [f"{side}{'+' * (side == entry.get('to'))}", f"{seconds:.1f}"]
    else:
        cells += ["none", ""]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("program")
    parser.add_argument("--seconds", type=float, default=60, help="the limit for each board")
    options = parser.parse_args()
    solver = Solver(options.program, options.seconds)

    print(HEAD.format(seconds=options.seconds, share=LAST_SHARE))
    past = []
    for line in Path(__file__).with_name("sequences.jsonl").read_text().splitlines():
        entry = json.loads(line)
        terms = solver.terms(entry)
        print(row(entry, terms), flush=True)
        if "second" in entry:
            past.append((entry, [term for term in terms if term.side > entry["last"]]))

    print("\n## Terms past the stored entries\n\nThe live entries may have these already.")
    for entry, terms in past:
        print(f"\n### {entry['sequence']}\n\n{SECOND_OPINIONS[entry['second']]}\n")
        print(f"| Side | `{entry['command']}` |\n|--:|--:|")
        for term in terms:
            if not solver.confirms(entry, term):
                break
            print(f"| {term.side} | {term.value} |", flush=True)


if __name__ == "__main__":
    main()
