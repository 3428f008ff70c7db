"""How many functions get a cost, and how long that takes."""
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from report import Table
from toolchain import LLVM, Bench, Command, Cost, progress, run, seconds

CostRecord = dict[str, Any]


@dataclass(frozen=True)
class Result:
    file: Path
    functions: int
    known: int
    unconditional: int
    ours: Cost
    llvm: Cost


def costs_of(command: Command) -> list[CostRecord]:
    functions = json.loads(run(command))["functions"]
    return [function["cost"] for function in functions]


def is_unconditional(cost: CostRecord) -> bool:
    return bool(cost["text"]) and not cost["if"] and not cost["stable"]


def measure(bench: Bench, file: Path) -> Result:
    progress(f"costing {file.name}")
    command = bench.scevq(file, "--cost")
    costs = costs_of(command)
    ours, llvm = bench.race(command, bench.peer(file))
    return Result(file, len(costs), sum(bool(c["text"]) for c in costs),
                  sum(map(is_unconditional, costs)), ours, llvm)


def table(results: list[Result]) -> Table:
    def row(name: str, part: list[Result]) -> list[str]:
        return [name, f"{sum(r.functions for r in part):,}",
                f"{sum(r.known for r in part):,}",
                f"{sum(r.unconditional for r in part):,}",
                f"{sum(r.ours.seconds for r in part) * 1e3:,.0f}",
                f"{sum(r.llvm.seconds for r in part) * 1e3:,.0f}",
                f"{max(r.ours.megabytes for r in part):.0f}"]

    return Table("Costs of functions",
                 ["input", "functions", "with a cost", "without a condition",
                  "scevq --cost, ms", "LLVM counting loops, ms", "peak MB"],
                 [*(row(r.file.stem, [r]) for r in results),
                  row("all", results)])


def suite_table(bench: Bench, folder: Path) -> Table:
    """Each C file under `folder` is a program. It is bounded if all its
    functions have a cost without a condition."""
    progress(f"costing the programs of {folder.name}")
    sources = sorted(folder.rglob("*.c"))
    bounded, compiling, analyzing = 0, 0.0, 0.0
    with tempfile.NamedTemporaryFile(suffix=".ll") as file:
        scevq = bench.scevq(Path(file.name), "--cost")
        for source in sources:
            compiling += seconds([LLVM / "clang", "-w", "-g", "-S",
                                  "-emit-llvm", source, "-o", file.name])
            analyzing += seconds(scevq)
            costs = costs_of(scevq)
            bounded += bool(costs) and all(map(is_unconditional, costs))
    return Table(f"{folder.resolve().name}, programs with a cost",
                 ["programs", "bounded", "clang, ms", "scevq --cost, ms"],
                 [[f"{len(sources):,}", f"{bounded:,}",
                   f"{compiling * 1e3:,.0f}", f"{analyzing * 1e3:,.0f}"]])
