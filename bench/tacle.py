"""Bounds for the programs of TACLeBench, beside their authors' annotations."""
import json
import math
import os
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator

from report import Table
from toolchain import LLVM, Bench, progress, run

# The suite's parallel programs need an operating system, and have no `main`.
GROUPS = ["kernel", "sequential", "app", "test"]
USEFUL_BOUND = 1 << 24

LINE_MARKER = re.compile(r'# (\d+) "(.*)"')
PRAGMA = re.compile(r"\s*#pragma\s+loopbound\s+min\s+\d+\s+max\s+(\d+)")
LOOP_KEYWORD = re.compile(r"\b(for|while|do)\b")

Place = tuple[str, int]  # a real path and a line


@dataclass(frozen=True)
class Loop:
    annotated: int
    alone: float  # the bound for any caller; infinite if there is none
    linked: float  # the bound from `main`


COLUMNS: dict[str, Callable[[Loop], bool]] = {
    "annotated loops": lambda loop: True,
    "bounded without `--entry`": lambda loop: loop.alone < USEFUL_BOUND,
    "with `--entry main`": lambda loop: loop.linked < USEFUL_BOUND,
    "within twice the annotation":
        lambda loop: loop.linked <= 2 * loop.annotated,
    "below it": lambda loop: loop.linked < loop.annotated}


def programs(checkout: Path) -> dict[str, list[Path]]:
    """The folders of each group. `checkout` may also be the suite's bench/."""
    root = checkout / "bench" if (checkout / "bench").is_dir() else checkout
    return {group: sorted({c.parent for c in root.glob(f"{group}/*/*.c")})
            for group in GROUPS}


def annotations(source: Path) -> Iterator[tuple[Place, int]]:
    """Each annotated loop with its most trips. The preprocessor is asked, so
    that those in macros count and those under a false #if do not."""
    file, line = "", 0
    most: int | None = None
    for text in run([LLVM / "clang", "-E", "-w", source]).split("\n"):
        line += 1
        if marker := LINE_MARKER.match(text):
            file, line = os.path.realpath(marker[2]), int(marker[1]) - 1
        elif pragma := PRAGMA.match(text):
            most = int(pragma[1])
        elif most is not None and LOOP_KEYWORD.search(text):
            yield (file, line), most
            most = None


def bounds(bench: Bench, sources: list[Path],
           *flags: str) -> dict[tuple[Path, Place], list[float]]:
    """For each input and line, the bounds of the loops that start there."""
    found = defaultdict(list)
    printed = run([bench.build / "scevq", "--json", "--compiler",
                   LLVM / "clang", *flags, *sources, "--", "-w"])
    for report in map(json.loads, printed.splitlines()):
        for function in report["functions"]:
            for loop in function["loops"]:
                if start := loop["source"]:
                    place = os.path.realpath(start["file"]), start["line"]
                    found[Path(report["file"]), place].append(
                        float(loop["trips"]["max"] or math.inf))
    return found


def measure(bench: Bench, folder: Path) -> Iterator[Loop]:
    progress(f"bounding {folder.name}")
    sources = sorted(folder.resolve().glob("*.c"))
    runs = bounds(bench, sources), bounds(bench, sources, "--entry", "main")
    for source in sources:
        for place, most in annotations(source):
            alone, linked = (
                found[source, place].pop(0) if found[source, place]
                else math.inf for found in runs)
            yield Loop(most, alone, linked)


def table(bench: Bench, checkout: Path) -> Table:
    groups = {group: [list(measure(bench, folder)) for folder in folders]
              for group, folders in programs(checkout).items()}
    groups["all"] = [loops for group in groups.values() for loops in group]
    rows = [[name, str(len(group)),
             *(str(sum(counts(loop) for loops in group for loop in loops))
               for counts in COLUMNS.values())]
            for name, group in groups.items()]
    return Table("TACLeBench, loops bounded below 2^24",
                 ["group", "programs", *COLUMNS], rows)
