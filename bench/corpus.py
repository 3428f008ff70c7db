"""Real programs as LLVM IR, in the forms that users bring."""
from pathlib import Path

from toolchain import HERE, LLVM, Bench, Command, run

FORMS: dict[str, list[str]] = {
    "O0": ["-g"],  # stack slots and debug information
    "O1": ["-fno-discard-value-names"],  # rotated loops in SSA form
    "O2": [],  # unrolled and vectorized, with numbered values
}
C_FLAGS = ["-w", "-DNDEBUG", "-I/usr/include/eigen3"]
PROGRAMS = {path.stem: path for path in sorted((HERE / "data").iterdir())}


def compiler_for(source: Path, form: str) -> Command:
    if source.suffix == ".rs":
        return ["rustc", "--edition=2021", f"-Copt-level={form[1]}",
                "--emit=llvm-ir"]
    if source.suffix == ".f90":
        return [LLVM / "flang", f"-{form}", "-S", "-emit-llvm"]
    return [LLVM / "clang", f"-{form}", *FORMS[form], *C_FLAGS, "-S",
            "-emit-llvm"]


def compile_to_ir(bench: Bench, source: Path, form: str) -> Path:
    compiler = compiler_for(source, form)
    return bench.cached(
        f"{source.stem}.{form}.ll", f"{compiler}{source.read_text()}",
        lambda path: run([*compiler, source, "-o", path], path.parent))


def files(bench: Bench, programs: list[str]) -> list[Path]:
    return [compile_to_ir(bench, PROGRAMS[name], form)
            for name in programs for form in FORMS]
