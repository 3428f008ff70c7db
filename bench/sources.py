"""The time from a source file to an answer, the compiler's included."""
import os
import shlex

import corpus
from report import Table
from toolchain import LLVM, Bench, Command, progress

# What `opt` needs before ScalarEvolution can count unoptimized loops.
PASSES = "function(mem2reg,loop-simplify,lcssa,print<scalar-evolution>)"


def row(bench: Bench, name: str) -> list[str]:
    source = corpus.PROGRAMS[name]
    progress(f"compiling and counting {source.name}")
    clang = LLVM / ("clang" if source.suffix == ".c" else "clang++")
    to_ir: Command = [clang, *corpus.C_FLAGS, "-g", "-Xclang",
                      "-disable-O0-optnone", "-c", "-emit-llvm", "-o", "-",
                      source]
    count: Command = [LLVM / "opt", "-disable-output", f"-passes={PASSES}",
                      "-scalar-evolution-classify-expressions=0"]
    pipeline = " | ".join(shlex.join(map(str, words))
                          for words in (to_ir, count))
    scevq: Command = [bench.build / "scevq", "--compiler", clang, source]
    costs = bench.race([*scevq, "--", *corpus.C_FLAGS],
                       [*scevq, "--cost", "--", *corpus.C_FLAGS],
                       [clang, *corpus.C_FLAGS, "-fsyntax-only", source],
                       ["sh", "-c", f"{pipeline} 2>/dev/null"])
    return [source.name, *(f"{cost.seconds * 1e3:,.0f}" for cost in costs)]


def table(bench: Bench, programs: list[str]) -> Table:
    os.environ["CCACHE_DISABLE"] = "1"
    return Table("From source to answer, in ms",
                 ["source", "scevq", "scevq --cost", "clang -fsyntax-only",
                  "clang and opt"],
                 [row(bench, name) for name in programs
                  if corpus.PROGRAMS[name].suffix in (".c", ".cpp")])
