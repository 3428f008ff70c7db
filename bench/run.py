#!/usr/bin/env python3
"""Measures libscev beside LLVM and MLIR 22. See docs/benchmarks.md."""
import argparse
from pathlib import Path

import corpus
import costs
import counting
import growth
import headline
import report
import rewriting
import sources
import tacle
from toolchain import HERE, LLVM, Bench, install_packages, run

ROOT = HERE.parent
PARTS = ["counting", "costs", "sources", "start", "growth", "rewriting",
         "rates"]


def start_table(bench: Bench) -> report.Table:
    ir, mlir = (ROOT / "examples" / name
                for name in ("triangle.ll", "tiles.mlir"))
    pairs = {
        f"count {ir.name}": bench.race(bench.scevq(ir), bench.peer(ir)),
        f"canonicalize {mlir.name}": bench.race(
            [bench.build / "scev-opt", "--canonicalize", mlir],
            [LLVM / "mlir-opt", "--canonicalize", mlir])}
    return report.Table(
        "A small file, in ms", ["task", "libscev", "LLVM or MLIR"],
        [[task, *(f"{cost.seconds * 1e3:.1f}" for cost in pair)]
         for task, pair in pairs.items()])


def rates_table(bench: Bench) -> report.Table:
    lines = run([bench.build / "bench" / "rates"]).splitlines()
    rows = [[task, f"{int(rate):,}"]
            for task, rate in (line.split("\t") for line in lines)]
    return report.Table("The library's rates", ["task", "a second"], rows)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build"),
                        help="the build folder (default: build)")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--tacle", type=Path, metavar="FOLDER",
                        help="also analyze this checkout of TACLeBench")
    parser.add_argument("--tpdb", type=Path, metavar="FOLDER",
                        help="also cost each C file under this folder")
    parser.add_argument("--programs", nargs="+", choices=corpus.PROGRAMS,
                        default=list(corpus.PROGRAMS))
    parser.add_argument("--runs", type=int, default=5,
                        help="of each timed command (default: 5)")
    parser.add_argument("--publish", action="store_true",
                        help="write the figures into docs/ and README.md")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    is_whole = (set(options.parts) == set(PARTS)
                and set(options.programs) == set(corpus.PROGRAMS)
                and options.tacle and options.tpdb)
    if options.publish and not is_whole:
        parser.error("--publish needs all parts and all programs, "
                     "--tacle and --tpdb")
    if not (options.bin / "scevq").exists():
        parser.error(f"there is no scevq in {options.bin}; run ./dev build")
    if options.tacle and not any(tacle.programs(options.tacle).values()):
        parser.error(f"{options.tacle} holds no programs of TACLeBench")
    if options.tpdb and not any(options.tpdb.rglob("*.c")):
        parser.error(f"{options.tpdb} holds no C files")
    return options


def publish(figures: str, counts: list[counting.Result],
            rewrites: list[rewriting.Result]) -> None:
    chart = ROOT / "docs" / "benchmarks.svg"
    chart.write_text(report.bar_chart(
        "LLVM's CPU time over scevq's, whole process",
        {r.file.stem: r.llvm.seconds / r.ours.seconds for r in counts}))
    report.publish(ROOT / "docs" / "benchmarks.md",
                   f"![The speed-up on each input]({chart.name})\n\n{figures}")
    report.publish(ROOT / "README.md",
                   headline.table(counts, rewrites[0]).markdown())


def main() -> None:
    options = parse_options()
    install_packages()
    bench = Bench(options.bin.resolve(), options.runs)
    tables, counts, rewrites = [], [], []
    if "counting" in options.parts:
        counts = [counting.measure(bench, file)
                  for file in corpus.files(bench, options.programs)]
        tables += [counting.precision_table(counts),
                   counting.speed_table(counts)]
    if options.tacle:
        tables.append(tacle.table(bench, options.tacle))
    if "costs" in options.parts:
        tables.append(costs.table(
            [costs.measure(bench, corpus.compile_to_ir(
                bench, corpus.PROGRAMS[name], "O0"))
             for name in options.programs]))
    if options.tpdb:
        tables.append(costs.suite_table(bench, options.tpdb))
    if "sources" in options.parts:
        tables.append(sources.table(bench, options.programs))
    if "start" in options.parts:
        tables.append(start_table(bench))
    if "growth" in options.parts:
        tables.append(growth.table(bench))
    if "rewriting" in options.parts:
        rewrites = [rewriting.measure(bench, function, passes)
                    for function, passes in rewriting.TASKS]
        tables.append(rewriting.table(rewrites))
    if "rates" in options.parts:
        tables.append(rates_table(bench))
    figures = "\n".join([report.conditions(bench.runs),
                         *(table.section() for table in tables)])
    print(figures, end="")
    if options.publish:
        publish(figures, counts, rewrites)


if __name__ == "__main__":
    main()
