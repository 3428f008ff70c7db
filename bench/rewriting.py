"""scev-opt beside mlir-opt, on seeded random programs."""
import random
import re
from dataclasses import dataclass
from typing import Callable

from report import Table
from toolchain import LLVM, Bench, Command, Cost, progress, run

FUNCTIONS = 1500
BINARY = "addi addi subi muli andi ori xori minsi maxui".split()
PREDICATES = "eq ne slt sle sgt sge ult uge".split()


class Structured:
    """Writes a function of arith and scf operations on i64."""

    def __init__(self, chance: random.Random):
        self.chance = chance
        self.lines: list[str] = []

    def emit(self, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, choices: list[int]) -> str:
        return self.emit(f"arith.constant {self.chance.choice(choices)} : i64")

    def operand(self, values: list[str]) -> str:
        if self.chance.random() < 0.3:
            return self.constant([0, 0, 1, 1, -1, 2, 8])
        return self.chance.choice(values[-6:])

    def pair(self, values: list[str]) -> str:
        return f"{self.operand(values)}, {self.operand(values)} : i64"

    def region(self, values: list[str], depth: int, end: str) -> None:
        inner = self.block(values, depth + 1, self.chance.randrange(5))
        self.lines.append(f"scf.yield {self.operand(inner)} : i64\n{end}")

    def branch(self, values: list[str], depth: int) -> str:
        predicate = self.chance.choice(PREDICATES)
        condition = self.emit(f"arith.cmpi {predicate}, {self.pair(values)}")
        result = self.emit(f"scf.if {condition} -> i64 {{")
        self.region(values, depth, "} else {")
        self.region(values, depth, "}")
        return result

    def loop(self, values: list[str], depth: int) -> str:
        low, high, start = (self.operand(values) for _ in range(3))
        step = self.constant([1, 1, 2, 3])
        counter, carried = f"%i{depth}", f"%x{depth}"
        result = self.emit(
            f"scf.for {counter} = {low} to {high} step {step} "
            f"iter_args({carried} = {start}) -> i64 : i64 {{")
        self.region([*values, counter, carried], depth, "}")
        return result

    def block(self, outer: list[str], depth: int, length: int) -> list[str]:
        values = list(outer)
        for _ in range(length):
            roll = self.chance.random()
            if roll < 0.2 and depth < 3:
                values.append(self.branch(values, depth))
            elif roll < 0.3 and depth < 3:
                values.append(self.loop(values, depth))
            elif roll < 0.45:
                self.lines.append(
                    f"func.call @sink({values[-1]}) : (i64) -> ()")
            else:
                name = self.chance.choice(BINARY)
                values.append(self.emit(f"arith.{name} {self.pair(values)}"))
        return values


def structured_function(chance: random.Random, name: str) -> str:
    writer = Structured(chance)
    result = writer.block(["%a", "%b"], 0, 16)[-1]
    return (f"func.func @{name}(%a: i64, %b: i64) -> i64 {{\n"
            + "\n".join(writer.lines) + f"\nreturn {result} : i64\n}}\n")


def index_formula(chance: random.Random, depth: int) -> str:
    """Index arithmetic as tiling and reshaping leave it."""
    if not depth:
        return chance.choice(["d0", "d1", "s0", "d0 * 8 + d1", "s0 + 3"])
    x, y = (f"({index_formula(chance, chance.randrange(depth))})"
            for _ in range(2))
    k, m = chance.choices([2, 3, 4, 8, 16], k=2)
    return chance.choice([
        f"{x} floordiv {k}", f"{x} mod {k}", f"{x} ceildiv {k}",
        f"{x} * {k} + {y}", f"({x} floordiv {k}) * {k} + {x} mod {k}",
        f"({x} floordiv {k}) floordiv {m}", f"({x} * {k * m} + {y}) mod {k}",
        f"({x} mod {k} + {y}) mod {k}"])


def affine_function(chance: random.Random, name: str) -> str:
    return f"""func.func @{name}(%n: index, %out: memref<?xindex>) {{
  affine.for %i = 0 to 4 {{
    affine.for %j = 0 to 8 {{
      %x = affine.apply affine_map<(d0, d1)[s0] ->
          ({index_formula(chance, 3)})>(%i, %j)[%n]
      memref.store %x, %out[%j] : memref<?xindex>
    }}
  }}
  return
}}
"""


TASKS = [
    (structured_function, "--canonicalize --cse"),
    (structured_function, "--convert-scf-to-cf"),
    (affine_function, "--affine-simplify-structures --canonicalize"),
    (affine_function, "--lower-affine"),
]


@dataclass(frozen=True)
class Result:
    passes: str
    ours: Cost
    mlir: Cost
    our_operations: int  # in the output
    mlir_operations: int


def operations_left(command: Command) -> int:
    generic = run([*command, "--mlir-print-op-generic"])
    return len(re.findall(r'"\w+\.[\w.]+"\(', generic))


def measure(bench: Bench, function: Callable[[random.Random, str], str],
            passes: str) -> Result:
    progress(f"rewriting with {passes}")
    chance = random.Random(1)
    text = "func.func private @sink(i64)\n" + "".join(
        function(chance, f"f{i}") for i in range(FUNCTIONS))
    file = bench.written(f"{function.__name__}.mlir", text)
    ours: Command = [bench.build / "scev-opt", *passes.split(), file]
    mlir: Command = [LLVM / "mlir-opt", "--mlir-disable-threading",
                     *passes.split(), file]
    our_cost, mlir_cost = bench.race(ours, mlir)
    return Result(passes, our_cost, mlir_cost,
                  operations_left(ours), operations_left(mlir))


def table(results: list[Result]) -> Table:
    return Table("Rewriting, scev-opt / mlir-opt",
                 ["passes", "scev-opt, ms", "mlir-opt, ms", "speed-up",
                  "peak MB", "operations left"],
                 [[f"`{r.passes}`", f"{r.ours.seconds * 1e3:,.1f}",
                   f"{r.mlir.seconds * 1e3:,.0f}",
                   f"{r.mlir.seconds / r.ours.seconds:.1f}x",
                   f"{r.ours.megabytes:.0f} / {r.mlir.megabytes:.0f}",
                   f"{r.our_operations:,} / {r.mlir_operations:,}"]
                  for r in results])
