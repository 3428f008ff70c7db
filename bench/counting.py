"""What scevq and LLVM know of the corpus's loops, and what that costs."""
import json
import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from report import Table
from toolchain import LLVM, Bench, Command, Cost, progress, run

# A larger constant bound mostly restates the type of the counter.
USEFUL_BOUND = 2**24

Counts = dict[str, Any]


@dataclass(frozen=True)
class Answers:
    loops: dict[tuple[str, str], Counts]  # by function and header
    analysis_seconds: float


@dataclass(frozen=True)
class Result:
    file: Path
    tally: Counter[str]
    ours: Cost
    llvm: Cost
    opt_reading: Cost
    our_analysis: float
    llvm_analysis: float


def answers_of(command: Command) -> Answers:
    report = json.loads(run(command))
    loops = {(function["name"], loop["header"]): loop["backedges"]
             for function in report["functions"]
             for loop in function["loops"]}
    return Answers(loops, report["seconds"]["analyze"])


def bound_of(counts: Counts) -> float:
    return math.inf if counts.get("max") is None else int(counts["max"])


def knowledge(counts: Counts) -> set[str]:
    exact = counts.get("exact")
    claims = {"exact": exact,
              "conditional": exact or counts.get("predicated"),
              "symbolic": exact or counts.get("symbolic_max"),
              "bounded": bound_of(counts) < USEFUL_BOUND}
    return {kind for kind, claim in claims.items() if claim}


def compare(ours: Answers, llvm: Answers) -> Counter[str]:
    tally: Counter[str] = Counter(loops=len(llvm.loops))
    for key, theirs in llvm.loops.items():
        mine = ours.loops.get(key, {})
        tally.update(knowledge(mine))
        tally.update("llvm " + kind for kind in knowledge(theirs))
        tally["lost"] += (bool(knowledge(theirs) - knowledge(mine))
                          or bound_of(mine) > bound_of(theirs))
    return tally


def measure(bench: Bench, file: Path) -> Result:
    progress(f"counting {file.name}")
    ours, llvm = zip(*((answers_of(bench.scevq(file, "--time", "--jobs=1")),
                        answers_of(bench.peer(file)))
                       for _ in range(bench.runs)))
    reading: Command = [LLVM / "opt", "-disable-output", "-disable-verify",
                        file]
    costs = bench.race(bench.scevq(file), bench.peer(file), reading)
    return Result(file, compare(ours[0], llvm[0]),
                  costs[0], costs[1], costs[2],
                  median(each.analysis_seconds for each in ours),
                  median(each.analysis_seconds for each in llvm))


def total_tally(results: list[Result]) -> Counter[str]:
    return sum((result.tally for result in results), Counter[str]())


def precision_table(results: list[Result]) -> Table:
    def row(name: str, tally: Counter[str]) -> list[str]:
        pairs = [f"{tally[kind]:,} / {tally['llvm ' + kind]:,}"
                 for kind in ("exact", "conditional", "bounded")]
        return [name, f"{tally['loops']:,}", *pairs, f"{tally['lost']:,}"]

    return Table("Loops counted, scevq / LLVM",
                 ["input", "loops", "exact", "exact or conditional",
                  "bounded below 2^24", "LLVM knows more"],
                 [*(row(r.file.stem, r.tally) for r in results),
                  row("all", total_tally(results))])


def speed_table(results: list[Result]) -> Table:
    def row(name: str, part: list[Result]) -> list[str]:
        ours = sum(r.ours.seconds for r in part)
        llvm = sum(r.llvm.seconds for r in part)
        analysis = (sum(r.llvm_analysis for r in part)
                    / sum(r.our_analysis for r in part))
        return [name, f"{sum(r.file.stat().st_size for r in part) / 1e6:.1f}",
                f"{ours * 1e3:,.1f}", f"{llvm * 1e3:,.0f}",
                f"{sum(r.opt_reading.seconds for r in part) * 1e3:,.0f}",
                f"{llvm / ours:.1f}x", f"{analysis:.1f}x",
                f"{max(r.ours.megabytes for r in part):.0f} / "
                f"{max(r.llvm.megabytes for r in part):.0f}"]

    return Table("Time and memory",
                 ["input", "MB", "scevq, ms", "LLVM, ms", "opt reading, ms",
                  "speed-up", "of the analysis", "peak MB, scevq / LLVM"],
                 [*(row(r.file.stem, [r]) for r in results),
                  row("all", results)])
