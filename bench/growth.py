"""Shapes of function that strain a loop analysis, at two sizes."""
from typing import Callable

import corpus
from counting import answers_of, knowledge
from report import Table
from toolchain import Bench, cpu_seconds, progress

LAST_LOOP = "for (unsigned k = 0; k < n; k++) tick();"
LIMIT_SECONDS = 20


def loops_in_a_row(size: int) -> str:
    return "for (int k = 0; k < (int)n; k++) tick();\n" * size


def loops_behind_guards(size: int) -> str:
    return "".join(f"unsigned a{j} = next(); if (a{j} >= n) return;\n"
                   f"for (unsigned k = a{j}; k < n; k++) tick();\n"
                   for j in range(size))


def relay_of_loops(size: int) -> str:
    return "int k = next();\n" + "".join(
        f"for (; k < (int)n + {3 * j}; k += 2) tick();\n" for j in range(size))


def chain_of_merges(size: int) -> str:
    return "".join(f"if (n < d) n ^= {j + 3}; else n += 1;\n"
                   for j in range(size)) + LAST_LOOP


def chain_of_arithmetic(size: int) -> str:
    return "".join(f"n = n / d + {j + 7};\n" for j in range(size)) + LAST_LOOP


def shared_subexpressions(size: int) -> str:
    return "n = n / 3 + n / 5;\n" * size + LAST_LOOP


def deep_nest(size: int) -> str:
    return "int k0 = d;\n" + "".join(
        f"for (int k{j + 1} = k{j}; k{j + 1} < (int)n; k{j + 1}++)\n"
        for j in range(size)) + "tick();"


SHAPES = [(loops_in_a_row, 500), (loops_behind_guards, 300),
          (relay_of_loops, 300), (chain_of_merges, 2000),
          (chain_of_arithmetic, 5000), (shared_subexpressions, 300),
          (deep_nest, 20)]


def cells(bench: Bench, shape: Callable[[int], str], size: int) -> list[str]:
    text = ("void tick(void); unsigned next(void);\n"
            f"void f(unsigned n, unsigned d) {{\n{shape(size)}\n}}\n")
    source = bench.written(f"{shape.__name__}{size}.c", text)
    file = corpus.compile_to_ir(bench, source, "O0")
    found = []
    for command in (bench.scevq(file, "--time"), bench.peer(file)):
        seconds = cpu_seconds(command, LIMIT_SECONDS)
        if seconds is None:
            found.append("fails")
            continue
        loops = answers_of(command).loops.values()
        missed = sum("conditional" not in knowledge(c) for c in loops)
        found.append(f"{seconds * 1e3:,.0f}"
                     + (f" ({missed:,} not counted)" if missed else ""))
    return found


def table(bench: Bench) -> Table:
    rows = []
    for shape, size in SHAPES:
        name = shape.__name__.replace("_", " ")
        progress(f"growing {name}")
        small, large = (cells(bench, shape, n) for n in (size, 10 * size))
        rows.append([name, f"{size:,}", small[0], large[0],
                     small[1], large[1]])
    return Table("Growth, in ms",
                 ["shape", "N", "scevq at N", "at 10 N", "LLVM at N",
                  "at 10 N"], rows)
