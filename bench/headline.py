"""The few figures that the README repeats."""
import counting
import rewriting
from report import Table


def amounts(what: str, ours: int, theirs: int) -> list[str]:
    return [what, f"{ours:,}", f"{theirs:,}", f"{ours / theirs:.2f}x as many"]


def times(what: str, ours: float, theirs: float) -> list[str]:
    return [what, f"{ours * 1e3:,.0f} ms", f"{theirs * 1e3:,.0f} ms",
            f"{theirs / ours:.1f}x as fast"]


def table(counts: list[counting.Result], rewrite: rewriting.Result) -> Table:
    tally = counting.total_tally(counts)
    megabytes = sum(r.file.stat().st_size for r in counts) / 1e6
    return Table("In short", ["", "libscev", "LLVM and MLIR 22", ""], [
        amounts(f"Exact counts, of {tally['loops']:,} loops in C, C++, "
                "Fortran and Rust", tally["exact"], tally["llvm exact"]),
        amounts("Exact or conditional counts",
                tally["conditional"], tally["llvm conditional"]),
        amounts("Constant bounds below 2^24",
                tally["bounded"], tally["llvm bounded"]),
        times(f"CPU time to read and count those {megabytes:.0f} MB of IR",
              sum(r.ours.seconds for r in counts),
              sum(r.llvm.seconds for r in counts)),
        times("The analysis alone", sum(r.our_analysis for r in counts),
              sum(r.llvm_analysis for r in counts)),
        times(f"CPU time of `{rewrite.passes}` on random functions",
              rewrite.ours.seconds, rewrite.mlir.seconds),
        amounts("Operations that this leaves",
                rewrite.our_operations, rewrite.mlir_operations)])
