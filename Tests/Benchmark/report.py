"""The table of results, and its chart."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from statistics import median


def shown(value: float, unit: str) -> str:
    return f"{value * 1000:.2f} ms" if unit == "ms" else f"{value:.0f} MB" if unit == "MB" else f"{value:.2f} {unit}"


def span(values: list[float]) -> str:
    return f"{min(values):.2f} to {max(values):.2f}"


@dataclass
class Report:
    """Prints each row as it is measured, since a whole run takes long."""

    bars: list[tuple[str, float, str, float]] = field(default_factory=list)

    def __post_init__(self) -> None:
        print("| Work | moviesync | Against | Result | Target | |\n| --- | --- | --- | --- | --- | --- |")

    def row(self, work: str, ours: str, against: str, result: str, target: str, is_met: bool) -> None:
        print(f"| {work} | {ours} | {against} | {result} | {target} | {'met' if is_met else '**missed**'} |", flush=True)

    def faster(self, work: str, ours: float, peer: str, theirs: float, target: float, unit: str = "s") -> None:
        against, ratio = f"{peer}, {shown(theirs, unit)}", theirs / ours
        self.row(work, shown(ours, unit), against, f"{ratio:.1f}× as fast", f"{target:g}×", ratio >= target)
        if unit == "s":
            self.bars.append((work, ours, peer, theirs))

    def faster_in_every_run(self, work: str, ours: list[float], peer: str, theirs: list[float], target: float) -> None:
        ratios = [their_seconds / seconds for seconds, their_seconds in zip(ours, theirs, strict=True)]
        against, result = f"{peer}, {span(theirs)} s", f"{span(ratios)}× as fast"
        self.row(work, f"{span(ours)} s", against, result, f"{target:g}× in every run", min(ratios) >= target)
        self.bars.append((work, median(ours), peer, median(theirs)))

    def within(self, work: str, ours: float, peer: str, theirs: float, target: float, unit: str) -> None:
        against, ratio = f"{peer}, {shown(theirs, unit)}", ours / theirs
        self.row(work, shown(ours, unit), against, f"{ratio:.2f}×", f"at most {target:g}×", ratio <= target)

    def memory(self, work: str, megabytes: float, target: int) -> None:
        self.row(work, shown(megabytes, "MB"), "", "", f"{target} MB", megabytes <= target)

    def write_chart(self, path: Path) -> None:
        """A pair of bars for each timing, each pair on its own scale."""
        parts = []
        for index, (work, ours, peer, theirs) in enumerate(self.bars):
            top = 22 + index * 62
            parts.append(f'<text x="10" y="{top}" font-weight="bold">{work.replace("`", "")}</text>')
            for y, name, value, colour in ((top + 6, "moviesync", ours, "#1a7f64"), (top + 23, peer, theirs, "#aab")):
                width = 480 * value / max(ours, theirs)
                parts.append(f'<rect x="10" y="{y}" width="{width:.0f}" height="14" fill="{colour}"/>')
                parts.append(f'<text x="{width + 16:.0f}" y="{y + 12}">{name}, {value:.1f} s</text>')
        path.write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{10 + 62 * len(self.bars)}"'
            ' font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="white"/>\n'
            + "\n".join(parts)
            + "\n</svg>\n"
        )
