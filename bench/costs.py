"""How many functions get a cost, and how long that takes."""
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from report import Table
from toolchain import LLVM, Bench, Command, Cost, cpu_seconds, progress, run

CostRecord = dict[str, Any]


@dataclass(frozen=True)
class Result:
    file: Path
    functions: int
    known: int
    unconditional: int
    ours: Cost
    llvm: Cost


@dataclass(frozen=True)
class Suite:
    programs: int
    bounded: int
    compiling: float  # seconds
    analyzing: float


def costs_of(report: dict[str, Any]) -> list[CostRecord]:
    return [function["cost"] for function in report["functions"]]


def is_unconditional(cost: CostRecord) -> bool:
    return bool(cost["text"]) and not cost["if"] and not cost["stable"]


def measure(bench: Bench, file: Path) -> Result:
    progress(f"costing {file.name}")
    command = bench.scevq(file, "--cost")
    costs = costs_of(json.loads(run(command)))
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


def measure_suite(bench: Bench, folder: Path) -> Suite:
    """Each C file under `folder` is a program. It is bounded if all its
    functions have a cost without a condition."""
    progress(f"costing the programs of {folder.name}")
    sources = sorted(folder.rglob("*.c"))
    bounded, compiling, analyzing = 0, 0.0, 0.0
    for source in sources:
        clang: Command = [LLVM / "clang", "-w", "-g", "-S", "-emit-llvm",
                          source]
        file = bench.cached(source.stem + ".ll", source.read_text(),
                            lambda path: run([*clang, "-o", path]))
        command = bench.scevq(file, "--cost")
        costs = costs_of(json.loads(run(command)))
        bounded += bool(costs) and all(map(is_unconditional, costs))
        compiling += cpu_seconds([*clang, "-o", "-"], 600) or 0
        analyzing += cpu_seconds(command, 600) or 0
    return Suite(len(sources), bounded, compiling, analyzing)


def suite_table(suite: Suite) -> Table:
    return Table("Complexity_C_Integer",
                 ["programs", "bounded", "clang, ms", "scevq --cost, ms"],
                 [[f"{suite.programs:,}", f"{suite.bounded:,}",
                   f"{suite.compiling * 1e3:,.0f}",
                   f"{suite.analyzing * 1e3:,.0f}"]])
