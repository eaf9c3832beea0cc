"""The targets, and the tables that hold a run against them."""

import statistics
from typing import NamedTuple

from .released import COMMIT


class Ratio(NamedTuple):
    """One figure over another on the same map; or, with no other, on 1000x1000 over 200x200."""

    other: str | None
    words: str
    most: float
    only: str = ""
    """The one map on which it is a target, if not on all."""


class Target(NamedTuple):
    figure: str
    words: str
    most: float | None = None
    ratios: tuple[Ratio, ...] = ()
    unit: str = "ms"
    least: float | None = None


_SIZE = Ratio(None, "200x200", 1.5)
_LINEAR = Ratio(None, "200x200", 25)


def _released(figure, most):
    return Ratio(f"released {figure}", COMMIT, most)


def _in_both_windows(figure, words, share_of_released, *ratios):
    return (
        Target(figure, f"{words}, both windows", 80, (_released(figure, share_of_released), *ratios)),
        Target(f"{figure} gm", f"{words}, the GM's window", 50),
    )


TARGETS = (
    Target("view 12", "View, radius 12", 2, (_SIZE,)),
    Target("view 24", "View, radius 24", 5, (Ratio("rays 24", "a shapely ray a square", 0.1), _SIZE)),
    Target("view 60", "View, radius 60", 12, (_SIZE,)),
    Target("range 6", "Range, 6 points", 1, (Ratio("scipy range 6", "scipy", 2), _SIZE)),
    Target("range 24", "Range, 24 points", 12, (_SIZE,)),
    Target("route", "Route to a square 40 away", 5, (_SIZE,)),
    Target("sealed", "Route to a sealed room", 50, (_SIZE,)),
    Target(
        "own floor view 60",
        "View of its own floor of three, radius 60",
        18,
        (Ratio("one floor view 60", "one floor", 1.5),),
    ),
    Target(
        "floors view 24",
        "View of three floors, radius 24",
        7.5,
        (Ratio("one floor view 24", "one floor", 1.5),),
    ),
    Target(
        "floors view 60",
        "View of three floors, radius 60",
        18,
        (Ratio("one floor view 60", "one floor", 1.5),),
    ),
    Target(
        "floors route", "Route up two floors, 40 away", 7.5, (Ratio("one floor route", "one floor", 1.5),)
    ),
    *_in_both_windows("drop", "Drop a token", 0.6, _SIZE),
    Target("drop cold", "Drop a token, both windows, with no work done ahead", 80),
    *_in_both_windows("door", "Open a door", 0.5, _SIZE),
    Target("door cold", "Open a door, both windows, with no work done ahead", 80),
    *_in_both_windows("attack", "Attack, rolled", 0.7),
    *_in_both_windows("attack applied", "Attack, applied", 0.7),
    *_in_both_windows("area placed", "Area on 40 tokens, placed", 0.7),
    *_in_both_windows("area described", "Area on 40 tokens, given a save", 0.7),
    *_in_both_windows("area rolled", "Area on 40 tokens, rolled", 0.7),
    *_in_both_windows("area applied", "Area on 40 tokens, applied", 0.7),
    *_in_both_windows(
        "late turn", "End turn after 300 turns", 0.7, Ratio("first turn", "the first round", 1.5)
    ),
    Target("hit 1000", "One hit among 1,000 tokens", ratios=(Ratio("hit 100", "100 tokens", 3),)),
    Target("damage all 1000", "Damage to 1,000 tokens", ratios=(Ratio("damage all 100", "100 tokens", 12),)),
    Target("pan", "Pan frame", 8, (_released("pan", 0.85),)),
    Target("zoom", "Zoom step", 20, (_released("zoom", 0.5),)),
    Target("dab", "Brush dab, first feedback", 16, (_SIZE,)),
    Target("dab art", "Brush dab, finished art", 150, (_SIZE,)),
    Target("inn dab", "The inn, a dab's first feedback", 16),
    Target("inn dab art", "The inn, a dab's finished art", 150),
    Target("screenful", "A first screenful", 1500),
    Target("first screenful", "The inn, a first screenful", 2000),
    Target("screenful again", "A screenful of a map opened before", 400),
    Target("export", "The inn, as a PNG at 100 pixels a square", 5000),
    Target("stall", "Longest stall", 100, (_released("stall", 0.6),)),
    Target("start", "Start, to a usable window", ratios=(Ratio("empty window", "an empty window", 5),)),
    Target("start art", "Start, to finished art", 2500),
    Target("open", "Open", 2500, (_LINEAR, _released("open", 0.5)._replace(only="dungeon-1000"))),
    Target("save", "Save", 1500, (_LINEAR,)),
    Target("memory", "Peak memory", 500, unit="MB"),
    Target("picture memory", "Peak memory with a 16,000 x 16,000 picture", 1000, unit="MB"),
    Target("growth", "Growth over 10,000 edits", 50, unit="MB"),
    Target("idle", "Idle", 1, unit="% of a core"),
    Target("phone move", "A move reaches six phones", 150),
    Target("phone move planned", "A move reaches six phones, after its plan was shown", 150),
    Target("phone ground", "Newly seen ground reaches six phones", 600),
    Target("phone first view", "A phone's first view, with the page", 600, unit="kB"),
    Target("drop with phones", "Drop a token, with six phones", ratios=(Ratio("drop alone", "none", 1.2),)),
    Target("home", "Home of a campaign of 200 maps", 500, (Ratio("home 5", "5 maps", 1.5),)),
    Target("search", "Search of 200 maps and 3,000 creatures, the slowest of five", 100),
    Target("glide", "Glide at 3840x2160", unit="frames a second", least=30),
)
_STALLING = ("autosave", "door", "drop", "pan", "zoom", "dab")


def medians(samples):
    """From each map's samples of each figure, to each figure's median on each map."""
    found = {}
    for name, figures in samples.items():
        for figure, values in figures.items():
            found.setdefault(figure, {})[name] = statistics.median(values)
        for stall in ("stall", "released stall"):
            if stalls := [value for row in _STALLING for value in figures.get(f"{stall} {row}", ())]:
                found.setdefault(stall, {})[name] = max(stalls)
    return found


def _number(value):
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"


def _ratios(found, figure, ratio):
    ours = found[figure]
    if ratio.other:
        theirs = found.get(ratio.other, {})
        return {
            name: ours[name] / theirs[name] for name in ours if name in theirs and ratio.only in ("", name)
        }
    pairs = ((name, name.replace("-1000", "-200")) for name in ours if name.endswith("-1000"))
    return {big: ours[big] / ours[small] for big, small in pairs if small in ours}


def _row(found, target):
    values = found[target.figure]
    slow = {
        name for name, value in values.items() if not (target.least or 0) <= value <= (target.most or value)
    }
    words, beyond = [], set()
    for ratio in target.ratios:
        if ratios := _ratios(found, target.figure, ratio):
            words.append(f"{_number(max(ratios.values()))}× {ratio.words} ({ratio.most})")
            beyond |= {name for name, value in ratios.items() if value > ratio.most}
    spread = " to ".join(dict.fromkeys(_number(pick(values.values())) for pick in (min, max)))
    misses = [
        f"{kind} on {len(names)} of {len(values)}"
        for kind, names in (("ratio", beyond), ("figure", slow))
        if names
    ]
    verdict = f"**missed**: {', '.join(misses)}" if misses else "met"
    limit = f"{target.least or target.most:,} {target.unit}" if target.least or target.most else ""
    return target.words, spread, limit, "; ".join(words), verdict


def _markdown(head, rows):
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))


def verdicts(found):
    head = "Work", "Median, by map", "Target", "Worst ratio (target)", "Verdict"
    return _markdown(head, (_row(found, target) for target in TARGETS if target.figure in found))


def details(found, names):
    """Every figure on every map. Stalls are the longest, and not medians."""
    rows = (
        (figure, *(_number(values[name]) if name in values else "" for name in names))
        for figure, values in found.items()
    )
    return _markdown(("Figure", *names), rows)
