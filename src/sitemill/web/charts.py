"""The geometry of the pictures. Across, everything is in percent, so that text keeps its size."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from msgspec import Struct

from sitemill.model.coverage import CRAWLERS, Coverage
from sitemill.model.dashboard import Branch

ROW = 26  # pixels from one leaf of the tree to the next
VISIT_DAYS = 90


class Line(Struct):
    name: str
    points: list[tuple[float, float]]  # in percent, from the top left
    last: int


class Chart(Struct):
    lines: list[Line]
    top: int
    first: date
    last: date


class Node(Struct):
    label: str
    path: str
    urls: int
    kind: str  # folder, page or rest
    level: int
    y: float
    radius: float
    parent_y: float = 0


def history(listed: Sequence[tuple[str, int]], coverage: Coverage | None) -> Chart | None:
    totals = coverage.history if coverage else []
    known = {t.day: t.indexed for t in totals if t.indexed or t.not_indexed}
    return _chart({"Listed": {t.day: t.listed for t in totals} | dict(listed), "Indexed": known})


def visits(coverage: Coverage | None) -> Chart | None:
    if not coverage or not (days := coverage.crawler_days):
        return None
    first, last = date.fromisoformat(days[0].day), date.fromisoformat(days[-1].day)
    quiet = {str(last - timedelta(n)): 0 for n in range(min((last - first).days + 1, VISIT_DAYS))}
    return _chart(
        {
            name.title(): quiet
            | {d.day: d.hits for d in days if d.crawler == name and d.day in quiet}
            for name in CRAWLERS
        }
    )


def _chart(series: Mapping[str, Mapping[str, int]]) -> Chart | None:
    if not (days := sorted({day for values in series.values() for day in values})):
        return None
    first, last = date.fromisoformat(days[0]), date.fromisoformat(days[-1])
    most = max(2, *(value for values in series.values() for value in values.values()))
    step = max(2, 2 * 10 ** int(math.log10(most) - 0.5))
    top, span = math.ceil(most / step) * step, (last - first).days

    def point(day: str, value: int) -> tuple[float, float]:
        x = 100 * (date.fromisoformat(day) - first).days / span if span else 100
        return round(x, 2), round(100 - 100 * value / top, 2)

    lines = [
        Line(name, [point(*item) for item in sorted(values.items())], values[max(values)])
        for name, values in series.items()
        if values
    ]
    return Chart(lines, top, first, last)


def tree(root: Branch) -> list[Node]:
    """Leaves a row each, and a folder level with the middle of its branches. The root is last."""
    nodes: list[Node] = []
    bottom = 0.0

    def place(branch: Branch, parent: str, level: int, kind: str = "") -> Node:
        nonlocal bottom
        below = [place(child, branch.path, level + 1) for child in branch.children]
        rest = branch.urls - sum(child.urls for child in branch.children)
        if below and rest > 1:  # one may be the folder's own page
            below.append(place(Branch(branch.path, rest), "", level + 1, "rest"))
        bottom += ROW / 3 if below else ROW
        y = (below[0].y + below[-1].y) / 2 if below else bottom - ROW / 2
        for node in below:
            node.parent_y = y
        kind = kind or ("folder" if branch.urls > 1 or below else "page")
        radius = round(3 + 8 * math.sqrt(branch.urls / root.urls), 1)
        label = branch.path.removeprefix(parent)
        nodes.append(Node(label, branch.path, branch.urls, kind, level, round(y, 1), radius))
        return nodes[-1]

    place(root, "", 0)
    return nodes
