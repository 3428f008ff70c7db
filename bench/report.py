"""Writes figures as Markdown tables and as one SVG chart."""
import datetime
import os
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

from toolchain import LLVM, run

START, END = "<!-- figures -->", "<!-- end of figures -->"


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        rule = ["---", *["---:"] * (len(self.columns) - 1)]
        lines = [f"| {' | '.join(row)} |\n"
                 for row in (self.columns, rule, *self.rows)]
        return "".join(lines)

    def section(self) -> str:
        return f"### {self.title}\n\n{self.markdown()}"


def conditions(runs: int) -> str:
    model = re.search(r"model name\s*: (.*)",
                      Path("/proc/cpuinfo").read_text())
    llvm = run([LLVM / "llvm-config", "--version"]).strip()
    rust = run(["rustc", "--version"]).split()[1]
    return (f"Measured on {datetime.date.today()}, on {os.cpu_count()} cores "
            f"of {model[1] if model else os.uname().machine}, "
            f"with LLVM {llvm} and rustc {rust}; "
            f"medians of {runs} runs.\n")


def bar_chart(title: str, bars: dict[str, float]) -> str:
    left, span, top, pitch = 110, 480, 40, 18
    width, height = left + span + 60, top + pitch * len(bars) + 10
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" '
             f'height="{height}" font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>',
             f'<text x="10" y="22" font-size="14">{escape(title)}</text>']
    for row, (name, value) in enumerate(bars.items()):
        y, length = top + row * pitch, span * value / max(bars.values())
        parts += [f'<text x="{left - 8}" y="{y + 11}" text-anchor="end">'
                  f'{escape(name)}</text>',
                  f'<rect x="{left}" y="{y}" width="{length:.1f}" '
                  'height="14" fill="#3b6ea5"/>',
                  f'<text x="{left + length + 6:.1f}" y="{y + 11}">'
                  f'{value:.1f}x</text>']
    return "\n".join([*parts, "</svg>\n"])


def publish(page: Path, figures: str) -> None:
    """Replaces what stands between the two marks of the page."""
    before, rest = page.read_text().split(START)
    page.write_text(f"{before}{START}\n{figures}{END}{rest.split(END)[1]}")
