"""Measures the solver against its fixed speed targets.

A time is that of the whole process, the least of several runs where it is short. A target is
judged by processor time, summed over the threads, and by a peak of 4 GB. "A blink" is taken to be
0.1 s, "about a second" 2 s, and "seconds" 10 s. The exit status is 1 if an answer is wrong or a
run fails; a missed target is only reported.
"""

import argparse
import functools
import math
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from markdown import builds_note, count, duration, table
from program import STOPPED_BY_LIMIT, Leaprider, Run, add_common_options, measure, quickest
from store import HERE, Journal

BUDGETS = {"a blink": 0.1, "about a second": 2, "seconds": 10, "under a minute": 60}
LEAPERS = ["wazir", "knight", "zebra", "giraffe", "antelope", "fers", "camel", "dabbaba"]
OFFICERS = 'cover --army "king 1, queen 1, rook 2, bishop 2, knight 2" --board 8 --total'
SHARDED, SHARDS = "unguard queen --board 16", 64
FIELDS = {"pieces": "P", "total": "T", "distinct": "G"}

# The rows that are judged by a ratio have no time of their own to keep to.
RATIO_LIMIT = 600


@dataclass(frozen=True)
class Row:
    name: str
    build: str
    faulty: bool
    cells: list[str]


@dataclass(frozen=True)
class Outcome:
    """A piece of work as measured, the answer that it should have, and how it met its target."""

    work: str
    run: Run
    known: dict[str, int]
    target: str
    met: bool


class Bench:
    def __init__(self, ours: Leaprider, limit: float, results: Path) -> None:
        self.ours, self.limit, self.results = ours, limit, results
        self.counter_runs: dict[tuple[str, int], Run] = {}

    def solve(self, command: str, limit: float) -> Run:
        return quickest(lambda: self.ours.solve(shlex.split(command), limit))

    @functools.cached_property
    def counter(self) -> Path:
        self.results.mkdir(parents=True, exist_ok=True)
        program = self.results / "counter"
        build = ["rustc", "-O", "--edition", "2024", str(HERE / "counter.rs"), "-o", str(program)]
        subprocess.run(build, check=True)
        return program

    def timed(self, command: str, target: str, **known: int) -> Outcome:
        run = self.solve(command, self.limit)
        met = run.processor_seconds <= BUDGETS[target]
        return Outcome(f"`{command}`", run, known, target, met)

    def against_counter(self, command: str, pieces: str, side: int) -> Outcome:
        if (pieces, side) not in self.counter_runs:
            words = [str(self.counter), pieces, str(side), str(self.ours.threads)]
            self.counter_runs[pieces, side] = quickest(lambda: measure(words, RATIO_LIMIT))
        counter = self.counter_runs[pieces, side]
        if counter.shortfall:
            raise SystemExit(f"the counter {counter.shortfall}")
        command = f"{command} --board {side}"
        run = self.solve(command, max(self.limit, 5 * counter.wall_seconds))
        ratio = run.processor_seconds / counter.processor_seconds
        target = f"at most 1.5× the counter's {duration(counter.processor_seconds)}"
        known = {"pieces": side, "total": int(counter.output)}
        return Outcome(f"`{command}`", run, known, f"{target}; is {ratio:.2f}×", ratio <= 1.5)

    def merge(self, shards: list[Run]) -> Run:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{index}.json") for index in range(len(shards))]
            for file, shard in zip(files, shards, strict=True):
                file.write_text(shard.output)
            return measure([self.ours.path, "merge", *map(str, files), "--json"], self.limit)

    def sharded(self) -> Outcome:
        work = f"`{SHARDED}` in {SHARDS} shards, merged"
        shards = []
        for number in range(1, SHARDS + 1):
            arguments = [*shlex.split(SHARDED), "--shard", f"{number}/{SHARDS}"]
            shards.append(self.ours.solve(arguments, self.limit))
            if shards[-1].shortfall:
                return Outcome(work, shards[-1], {}, f"shard {number} should finish", False)
        whole = self.solve(SHARDED, RATIO_LIMIT)
        if whole.shortfall:
            return Outcome(work, whole, {}, "the unsharded run should finish", False)
        merged = self.merge(shards)
        runs = [*shards, merged]
        together = Run(
            merged.status,
            merged.output,
            merged.errors,
            sum(run.processor_seconds for run in runs),
            sum(run.wall_seconds for run in runs),
            max(run.peak_bytes for run in runs),
        )
        times = [shard.processor_seconds for shard in shards]
        cost, spread = (
            together.processor_seconds / whole.processor_seconds,
            max(times) / mean(times),
        )
        target = (
            f"at most 1.2× the unsharded {duration(whole.processor_seconds)}; is {cost:.2f}×. "
            f"No shard above 3× the mean; the longest is {spread:.2f}×"
        )
        known = {field: whole.answers[0][field] for field in FIELDS}
        return Outcome(work, together, known, target, cost <= 1.2 and spread <= 3)


Target = Callable[[Bench], Outcome]


def timed(command: str, target: str, **known: int) -> Target:
    return lambda bench: bench.timed(command, target, **known)


def against_counter(command: str, pieces: str, side: int) -> Target:
    return lambda bench: bench.against_counter(command, pieces, side)


MINUTE = "under a minute"
TARGETS: dict[str, Target] = {
    "queens": against_counter("unguard queen", "queens", 15),
    "queens-spelt-out": against_counter('unguard "ride(0,1)+ride(1,1)"', "queens", 15),
    "amazons-sized": against_counter("unguard amazon --size n", "amazons", 18),
    "amazons": against_counter("unguard amazon", "amazons", 18),
    **{
        f"{leaper}-table": timed(f"unguard {leaper} --board 1..20", "about a second")
        for leaper in LEAPERS
    },
    "fers": timed("unguard fers --board 30", "seconds", total=math.comb(30, 15) ** 2),
    "knights": timed("unguard knight --board 100", "seconds", pieces=5000, total=2),
    "zebras": timed("unguard zebra --board 100", "seconds"),
    "camels": timed("unguard camel --board 100", "seconds"),
    "kings": timed("unguard king --board 16", MINUTE, pieces=64, total=254977173389319),
    "rooks": timed("unguard rook --board 16", MINUTE, pieces=16, total=math.factorial(16)),
    "bishops": timed("unguard bishop --board 16", MINUTE, pieces=30, total=2**16),
    "nightriders": timed("unguard nightrider --board 12", MINUTE),
    "compound": timed('unguard "leap(1,2)+leap(1,1)" --board 12', MINUTE),
    "queen-cover-8": timed("cover queen --board 8", "a blink", pieces=5, total=4860, distinct=638),
    "queen-cover-13": timed("cover queen --board 13", MINUTE, total=288),
    "knight-cover-10": timed("cover knight --board 10", "seconds", pieces=16, total=4),
    "knight-cover-12": timed("cover knight --board 12", MINUTE),
    "king-cover": timed("cover king --board 13", "seconds", pieces=25, total=2722291223553),
    "wazir-cover": timed("cover wazir --board 14", "seconds"),
    "grasshoppers": timed("unguard grasshopper --board 6", "seconds"),
    "mao-cover": timed("cover mao --board 6", "seconds", pieces=12, total=343),
    "officers": timed(OFFICERS, MINUTE),
    "officers-opposite": timed(f"{OFFICERS} --opposite-colours", MINUTE),
    "shards": Bench.sharded,
}


def judge(name: str, build: str, outcome: Outcome) -> Row:
    run = outcome.run
    faulty = run.status not in (0, STOPPED_BY_LIMIT)
    result = run.shortfall
    if result is None:
        answer = run.answers[-1]
        result = " ".join(f"{letter}={count(answer[field])}" for field, letter in FIELDS.items())
        if len(run.answers) > 1:
            result += f" on {answer['board']}"
        for field, value in outcome.known.items():
            if answer[field] != value:
                result, faulty = f"{result}; WRONG: {FIELDS[field]} is {value}", True
    met = outcome.met and run.status == 0 and not faulty and run.peak_bytes <= 4 * 2**30
    times = [duration(run.processor_seconds), duration(run.wall_seconds)]
    memory = f"{run.peak_bytes / 2**20:,.0f} MB"
    cells = [outcome.work, *times, memory, result, outcome.target, "met" if met else "**missed**"]
    return Row(name, build, faulty, cells)


def parse_options() -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser("targets", description=__doc__, formatter_class=layout)
    add = parser.add_argument
    rows = f"measure this row alone; repeatable. The rows: {', '.join(TARGETS)}"
    for flag, text in ("--row", rows), ("--skip", "leave this row out; repeatable"):
        add(flag, action="append", default=[], choices=TARGETS, metavar="NAME", help=text)
    add_common_options(parser)
    add("--time-limit", type=float, default=60, metavar="S", help="seconds for each run (60)")
    add("--threads", type=int, default=1, metavar="N", help="threads for each run (1)")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    ours = None if options.report else Leaprider(options.binary, options.threads)
    names = [name for name in TARGETS if name in (options.row or TARGETS)]
    names = [name for name in names if name not in options.skip]
    journal = Journal(options.results / "targets.jsonl", Row)
    if ours:
        bench = Bench(ours, options.time_limit, options.results)
        for name in names:
            row = journal.add(judge(name, ours.digest, TARGETS[name](bench)))
            print(*row.cells, sep="  ", file=sys.stderr)
    saved = {row.name: row for row in journal.records}
    rows = [saved[name] for name in names if name in saved]
    headings = ["Work", "Processor time", "Wall time", "Peak memory", "Result", "Target", "Verdict"]
    print(table(headings, (row.cells for row in rows)), end="")
    print(builds_note(row.build for row in rows), end="")
    return int(any(row.faulty for row in rows))


if __name__ == "__main__":
    sys.exit(main())
