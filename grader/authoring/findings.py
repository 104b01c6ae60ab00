"""What validation finds out about one exercise, question or assignment."""

from collections import Counter
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Finding:
    """A fault or a warning. Two with the same `text` are merged, and keep the first `detail`."""

    text: str
    detail: str = ""
    seeds: tuple[int, ...] = ()
    warning: bool = False

    def written(self) -> str:
        where = ""
        if self.seeds:
            listed = ", ".join(map(str, self.seeds[:5]))
            more = f" and {len(self.seeds) - 5} more" if len(self.seeds) > 5 else ""
            where = f" (seed{'s' * (len(self.seeds) > 1)} {listed}{more})"
        lines = [f"{'warning' if self.warning else 'fault'}: {self.text}{where}"]
        return "\n  ".join("\n".join([*lines, self.detail]).splitlines())


@dataclass
class Findings:
    """The findings, and figures for the summary: merging adds `counts` and keeps top `peaks`.

    Where libraries are `missing`, nothing was validated.
    """

    found: dict[str, Finding] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    peaks: dict[str, float] = field(default_factory=dict)
    missing: set[str] = field(default_factory=set)

    @property
    def sound(self) -> bool:
        return all(finding.warning for finding in self.found.values())

    def fault(self, text: str, detail: str = "", seed: int | None = None) -> None:
        self._add(Finding(text, detail, () if seed is None else (seed,)))

    def warn(self, text: str, detail: str = "", seed: int | None = None) -> None:
        self._add(Finding(text, detail, () if seed is None else (seed,), warning=True))

    def peak(self, name: str, value: float) -> None:
        self.peaks[name] = max(value, self.peaks.get(name, 0))

    def merge(self, other: "Findings") -> None:
        for finding in other.found.values():
            self._add(finding)
        self.missing |= other.missing
        self.counts.update(other.counts)
        for name, value in other.peaks.items():
            self.peak(name, value)

    def written(self) -> str:
        ordered = sorted(self.found.values(), key=lambda finding: finding.warning)
        return "\n".join(finding.written() for finding in ordered)

    def _add(self, finding: Finding) -> None:
        first = self.found.get(finding.text, finding)
        seeds = tuple(sorted({*first.seeds, *finding.seeds}))
        self.found[finding.text] = replace(first, seeds=seeds)
