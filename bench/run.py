#!/usr/bin/env python3
"""Measures libscev beside LLVM and MLIR 22. See docs/benchmarks.md."""
import argparse
from pathlib import Path

import corpus
import counting
import growth
import report
import rewriting
from toolchain import HERE, Bench, install_packages, run

PARTS = ["counting", "growth", "rewriting", "rates"]


def rates_table(bench: Bench) -> report.Table:
    lines = run([bench.build / "bench" / "rates"]).splitlines()
    rows = [[task, f"{int(rate):,}"]
            for task, rate in (line.split("\t") for line in lines)]
    return report.Table("The library's rates", ["task", "a second"], rows)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build"),
                        help="the build folder (default: build)")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--programs", nargs="+", choices=corpus.PROGRAMS,
                        default=list(corpus.PROGRAMS))
    parser.add_argument("--runs", type=int, default=5,
                        help="of each timed command (default: 5)")
    parser.add_argument("--publish", action="store_true",
                        help="write the figures and the chart into docs/")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.publish and "counting" not in options.parts:
        parser.error("--publish needs the part 'counting' for its chart")
    if not (options.bin / "scevq").exists():
        parser.error(f"there is no scevq in {options.bin}; run ./dev build")
    return options


def main() -> None:
    options = parse_options()
    install_packages()
    bench = Bench(options.bin.resolve(), options.runs)
    tables, results = [], []
    if "counting" in options.parts:
        results = [counting.measure(bench, file)
                   for file in corpus.files(bench, options.programs)]
        tables += [counting.precision_table(results),
                   counting.speed_table(results)]
    others = {"growth": growth.table, "rewriting": rewriting.table,
              "rates": rates_table}
    tables += [table(bench) for part, table in others.items()
               if part in options.parts]
    figures = "\n".join([report.conditions(bench.runs),
                         *(table.markdown() for table in tables)])
    print(figures, end="")
    if options.publish:
        chart = report.bar_chart(
            "LLVM's CPU time over scevq's, whole process",
            {r.file.stem: r.llvm.seconds / r.ours.seconds for r in results})
        report.publish(HERE.parent / "docs" / "benchmarks.md", figures, chart)


if __name__ == "__main__":
    main()
