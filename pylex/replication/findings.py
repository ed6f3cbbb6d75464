"""What an experiment returns: a table, perhaps a plot, and verdicts on claims."""

from collections.abc import Sequence
from typing import NamedTuple

COLUMNS = ("Paper", "Small sample", "Large sample")
NO_CLAIM = "no claim"


class Finding(NamedTuple):
    """A claim, the paper's figure and ours, the test that ours has to pass, and whether it does."""

    claim: str
    paper: str
    ours: str
    test: str
    holds: bool | None
    """None if there is too little evidence either way."""

    @property
    def verdict(self) -> str:
        """The outcome in words."""
        return {True: "holds", False: "does not hold", None: "undecided"}[self.holds]


class Plot(NamedTuple):
    """Draws some columns of a section's table against its first."""

    name: str
    axis: str
    columns: Sequence[str] = COLUMNS
    paper: tuple[float, float] | None = None
    """A range of ratios to shade, on a logarithmic axis."""


class Section(NamedTuple):
    """One experiment."""

    title: str
    note: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    findings: Sequence[Finding] = ()
    plot: Plot | None = None
