"""Debian's LLVM 22, a cache of built files, and the measuring of commands."""
import hashlib
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

HERE = Path(__file__).resolve().parent
LLVM = Path("/usr/lib/llvm-22/bin")
PACKAGES = """llvm-22 llvm-22-dev clang-22 mlir-22-tools flang-22 time
    libstb-dev duktape-dev libeigen3-dev""".split()
# On some shapes of growth a peer would take all the memory of the machine.
LIMIT_BYTES = 4 << 30

Command = Sequence[str | Path]


def run(command: Command, folder: Path | None = None) -> str:
    """What the command prints. Its failure ends the benchmark."""
    done = subprocess.run(command, capture_output=True, errors="replace",
                          cwd=folder)
    if done.returncode:
        words = " ".join(map(str, command))
        sys.exit(f"{done.stderr[-1500:]}\nexit {done.returncode}: {words}")
    return done.stdout


def progress(message: str) -> None:
    print(message, file=sys.stderr)


def install_packages() -> None:
    rust = [] if shutil.which("rustc") else ["rustc"]
    command: Command = [HERE.parent / "dev", "need", *PACKAGES, *rust]
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit("the packages that the benchmarks need are missing")


@dataclass(frozen=True)
class Cost:
    seconds: float  # of CPU, all threads together
    megabytes: float  # at the peak


def cpu_seconds(command: Command, limit: int) -> float | None:
    """None if the command fails, or needs more than `limit` seconds or
    LIMIT_BYTES."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)
    try:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (limit, limit))
        resource.prlimit(process.pid, resource.RLIMIT_AS,
                         (LIMIT_BYTES, LIMIT_BYTES))
    except ProcessLookupError:
        pass
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return None if status else usage.ru_utime + usage.ru_stime


def seconds(command: Command) -> float:
    """Of CPU. The command's failure ends the benchmark."""
    return cpu_seconds(command, 600) or sys.exit(f"failed: {command}")


def peak_megabytes(command: Command) -> float:
    # A child of Python would count Python's own memory as well.
    with tempfile.NamedTemporaryFile("r") as note:
        run(["/usr/bin/time", "-f", "%M", "-o", note.name, *command])
        return int(note.read()) / 1024


@dataclass(frozen=True)
class Bench:
    build: Path  # the folder that holds scevq and scev-opt
    runs: int

    def cached(self, name: str, key: str,
               make: Callable[[Path], object]) -> Path:
        """The file that `make` writes; made again when `key` changes."""
        digest = hashlib.sha256(key.encode()).hexdigest()[:10]
        path = self.build / "bench-cache" / digest / name
        if not path.exists():
            progress(f"building {name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name("partial-" + name)
            make(partial)
            partial.rename(path)
        return path

    def written(self, name: str, text: str) -> Path:
        return self.cached(name, text, lambda path: path.write_text(text))

    def scevq(self, file: Path, *flags: str) -> Command:
        return [self.build / "scevq", "--json", *flags, file]

    def peer(self, file: Path) -> Command:
        source = HERE / "peer.cpp"

        def compile_peer(path: Path) -> None:
            flags = run([LLVM / "llvm-config", "--cxxflags", "--ldflags",
                         "--libs"]).split()
            run([LLVM / "clang++", "-O2", source, *flags, "-o", path])

        return [self.cached("peer", source.read_text(), compile_peer), file]

    def race(self, *commands: Command) -> list[Cost]:
        """The median cost of each command. They take turns, so that a change
        in the machine's load falls on all alike."""
        peaks = [peak_megabytes(command) for command in commands]
        rounds = [list(map(seconds, commands)) for _ in range(self.runs)]
        return [Cost(statistics.median(times), peak)
                for times, peak in zip(zip(*rounds), peaks)]
