"""What one point of an analysis found, in clauses computed from its rows.

No clause calls a difference unless its interval excludes zero. Where a result has no error for a
difference between its rows, the sum of theirs is used, which holds however they are linked.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import comb
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from oddslib.drinking.setups import HEAVIEST
from oddslib.errors import counted, listed
from oddslib.plots.shapes import main_measure, row_labels
from oddslib.report.phrases import SAME, Gap, Measure, Row, reach_for
from oddslib.report.subjects import Named, label, owner, some_of

if TYPE_CHECKING:
    import pandas as pd

Clauses: TypeAlias = Iterator[str]
_MOST_NAMED = 4
# Measures beside the headline one that a reader of these analyses wants to hear about.
ALSO_TOLD = {"expected_shots": ("win",), "shrink_and_drink": ("bb_per_100",)}
_LEADING = {
    "bb_per_100": "wins the most",
    "drinks": "drinks the most",
    "probability": "wins the most pots",
    "shots": "drinks the most",
    "win": "is the likeliest to win",
}


def point_findings(kind: str, frame: "pd.DataFrame", attrs: Mapping[Any, Any]) -> list[str]:
    """The most telling clause comes first."""
    for columns, tell in _BY_COLUMNS:
        if all(column in frame for column in columns):
            return list(tell(frame))
    measure = main_measure(frame.columns)
    if not measure or "stderr" not in frame:
        return list(_listing(frame, measure))
    told = list(_ranking(frame, measure, attrs.get("differences") or ()))
    for extra in ALSO_TOLD.get(kind, ()):
        told[1:1] = list(_ranking(frame, extra))[:1]
    return [_spiral(frame), *told] if "spiral" in frame else told


def _rows(frame: "pd.DataFrame") -> list[Row]:
    return list(frame.to_dict("records"))


def _ranking(frame: "pd.DataFrame", column: str, paired: Sequence[Row] = ()) -> Clauses:
    """`paired` has the differences between rows, where the analysis measured them."""
    measure, leads = Measure(column), _LEADING.get(column, f"has the highest {column}")
    names = frame[row_labels(frame.columns)[0]].astype(str)
    if "kind" in row_labels(frame.columns):
        names = "“" + names + "”"  # some have commas
    # Two players may have the same hand or range.
    repeat = names.groupby(names).cumcount() + 1
    names = names.where(repeat == 1, names + " (" + repeat.astype(str) + ")")
    frame = frame[frame[column].notna()].sort_values(column, ascending=False, kind="stable")
    if frame.empty:
        return
    names = names.loc[frame.index]
    best, worst = _rows(frame.iloc[[0, -1]])
    leader, top = label(names.iloc[0]), measure.estimate(best)
    # A kind of hand is no name, so it can take a capital.
    opening = str if "hand_class" in frame else Named
    if len(frame) == 1:
        yield opening(f"{leader} is at {top}")
        return

    errors = frame.get(f"{column}_stderr", frame["stderr"]).to_numpy(float)
    gaps = best[column] - frame[column].to_numpy(float)
    margins = (errors + errors[0]) * reach_for([best, worst], comb(len(frame), 2))
    ends = np.stack([gaps, gaps - margins, gaps + margins], axis=1)
    for pair in paired:
        if pair["strategy"] == names.iloc[0]:
            ends[(names == pair["opponent"]).to_numpy()] = Gap.in_row(pair)
    close = np.flatnonzero(~(ends[1:, 1] > SAME)) + 1
    rivals = [label(name) for name in names.iloc[close[:6]]]
    unsure = [place for place in close[:1000] if not Gap(*ends[place]).is_nothing]
    if unsure:
        yield (
            f"it is undecided which of {some_of([leader, *rivals], count=len(close) + 1)} {leads}: "
            f"{leader} is at {top}, and the gap to {label(names.iloc[unsure[0]])} is "
            f"{measure.gap(Gap(*ends[unsure[0]]), signed=True)}"
        )
    elif rivals:
        yield opening(f"{leader} {leads}, at {top}, level with {some_of(rivals, count=len(close))}")
    else:
        lead = measure.gap(Gap(*ends[1]))
        yield opening(f"{leader} {leads}, at {top}, ahead of {label(names.iloc[1])} by {lead}")
    if len(frame) > 2 and len(frame) - 1 not in close and "hand_class" not in frame:
        lowest = "lowest" if errors[-1] == 0 else "lowest estimate"
        yield f"the {lowest} is {measure.estimate(worst)}, for {label(names.iloc[-1])}"


def _spiral(frame: "pd.DataFrame") -> str:
    row, share = _rows(frame.tail(1))[0], Measure("heaviest_share")
    gap = Gap.of(row["spiral"], row["spiral_stderr"], reach_for([row]))
    what = "the heaviest drinker's share of the drinks"
    if gap.is_nothing:
        return f"no spiral was seen: drink left {what} at {share.estimate(row)}"
    if not gap.decided:
        change = share.gap(gap, signed=True)
        return f"it is undecided whether the game spirals: drink changes {what} by {change}"
    verdict = (
        "the game spirals: drink raises" if gap.value > 0 else "there is no spiral: drink cuts"
    )
    return f"{verdict} {what} by {share.gap(abs(gap))}, to {share.estimate(row)}"


def _course(frame: "pd.DataFrame") -> Clauses:
    end = frame[frame["hand"] == frame["hand"].max()]
    yield _spiral(end)
    yield from _ranking(end.drop(columns="hand"), "drinks")


def _discards(frame: "pd.DataFrame") -> Clauses:
    (best, *others), value = _rows(frame.sort_values("loss", kind="stable")), Measure("value")
    reach = reach_for([best], comb(len(frame), 2))
    losses = {label(r["discard"]): Gap.of(r["loss"], r["loss_stderr"], reach) for r in others}
    close = [card for card, loss in losses.items() if not loss.decided]
    card, worth = label(best["discard"]), f"{value.estimate(best)} of the pot"
    if unsure := [other for other in close if not losses[other].is_nothing]:
        yield (
            f"the best discard is undecided between {some_of([card, *close])}: throwing {card} is "
            f"worth {worth}, and the gap to {unsure[0]} is {value.gap(losses[unsure[0]], True)}"
        )
    elif close:
        yield f"the best discard is {listed([card, *close])}, each worth {worth}"
    else:
        yield f"the best discard is {card}, worth {worth}"
    if costs := [f"{c} costs {value.gap(loss)}" for c, loss in losses.items() if loss.decided]:
        yield f"throwing {listed(dict.fromkeys([costs[0], costs[-1]]), 'and')}"


def _losses(frame: "pd.DataFrame") -> Clauses:
    def cost(row: Row) -> str:
        gap, name = Gap.in_row(row, "loss"), label(row["discards"])
        if gap.is_nothing:
            return f"{name} discards cost nothing"
        if gap.decided:
            return f"{name} discards cost {Measure('loss').gap(gap)} of pot share"
        return f"the cost of {name} discards is undecided, at {Measure('loss').gap(gap, True)}"

    yield ", and ".join(map(cost, _rows(frame)))


def _matches(frame: "pd.DataFrame") -> Clauses:
    column = main_measure(frame.columns) or ""
    verb = "beats" if column == "bb_per_100" else "wins more than"
    ahead = frame[frame["decided"] & (frame[column] > 0)]
    records = sorted(ahead.groupby("strategy", sort=False), key=lambda each: -len(each[1]))
    told = [
        f"{label(name)} {verb} {some_of(map(label, rows['opponent']))}"
        for name, rows in records[:_MOST_NAMED]
    ]
    if told:
        yield Named("; ".join(told))
    rest = frame[~frame["decided"]].sort_values(column, ascending=False, kind="stable")
    pairs: dict[frozenset[str], Row] = {}
    for row in _rows(rest):
        pairs.setdefault(frozenset([row["strategy"], row["opponent"]]), row)
    for row in list(pairs.values())[:2]:
        gap, pair = (
            Gap.in_row(row, column),
            f"{label(row['strategy'])} and {label(row['opponent'])}",
        )
        amount = Measure(column).gap(gap, signed=True)
        yield (
            Named(f"{pair} came out exactly level")
            if gap.is_nothing
            else f"the gap between {pair} is undecided, at {amount}"
        )
    if len(pairs) > 2:
        yield f"no winner is shown for {counted(len(pairs) - 2, 'more pair')}"


def _setups(frame: "pd.DataFrame") -> Clauses:
    """For each set-up, whose drinking and whose chance of winning it moves the most."""
    seats = frame[frame["player"] != HEAVIEST]
    for setup, rows in list(seats.groupby("setup", sort=False))[: 2 * _MOST_NAMED]:
        changes = []
        for names in (["shots", "shots_per_player"], ["win"]):
            own = _rows(rows[rows["measure"].isin(names)])
            if own:
                row = max(own, key=lambda r: (Gap.in_row(r).decided, abs(r["difference"])))
                changes.append(_effect(row))
        baseline = label(rows["baseline"].iloc[0])
        yield f"“{label(setup)}”, set against “{baseline}”, {' and '.join(changes)}"


def _effect(row: Row) -> str:
    measure, gap = Measure(row["measure"]), Gap.in_row(row)
    what = f"{owner(label(row['player']))} {measure.noun}"
    if gap.is_nothing:
        return f"left {what} unchanged"
    if gap.decided:
        return f"{'raises' if gap.value > 0 else 'cuts'} {what} by {measure.gap(abs(gap))}"
    return f"has an undecided effect on {what}, of {measure.gap(gap, signed=True)}"


def _host(frame: "pd.DataFrame") -> Clauses:
    rows = {row["measure"]: row for row in _rows(frame)}

    def mean(name: str) -> str:
        return Measure(name).estimate(rows[name], "mean")

    yield (
        f"the average game opens {mean('cans opened')} of the {rows['cans brought']['mean']:g} "
        f"brought, and lasts {mean('hours')}"
    )
    heaviest = mean("heaviest drinker's standard drinks")
    yield f"the heaviest drinker has {heaviest} on average"


def _amounts(frame: "pd.DataFrame") -> Clauses:
    def reached(rows: "pd.DataFrame", share: float) -> int:
        return int(rows.loc[rows["at_least"] >= share - SAME, "shots"].max())

    alike = defaultdict(list)
    for name, rows in frame.groupby("player", sort=False):
        alike[reached(rows, 0.5), reached(rows, 0.1)].append(owner(label(name))[:-2])
    for (usual, bad), names in sorted(alike.items(), reverse=True)[: _MOST_NAMED + 1]:
        who = some_of(names) + " each" * (len(names) > 1)
        clause = (
            f"{who} had {counted(usual, 'shot')} or more in half the games sampled, and {bad} or "
            "more in one in ten"
        )
        yield clause if who.startswith("the heaviest drinker") else Named(clause)


def _survival(frame: "pd.DataFrame") -> Clauses:
    out = frame[frame["still_in"] <= 0.5].groupby("player", sort=False)["hand"].min()
    exits = [
        f"by hand {hand} for {some_of(map(label, names.index))}" for hand, names in out.groupby(out)
    ]
    if exits:
        yield f"half the games sampled were over {some_of(exits)}"
    yield f"the longest game sampled had {counted(frame['hand'].max(), 'hand')}"


def _next_cards(frame: "pd.DataFrame") -> Clauses:
    yield f"{frame['out'].sum()} of the {len(frame)} cards that can come are marked as outs"
    low, high = (
        _rows(frame.loc[[at]])[0] for at in (frame["equity"].idxmin(), frame["equity"].idxmax())
    )
    start, end = (f"{Measure('equity').estimate(r)} after {label(r['card'])}" for r in (low, high))
    yield f"the first player's equity runs from {start} to {end}"


def _call(frame: "pd.DataFrame") -> Clauses:
    row, measure = _rows(frame)[0], Measure("call_value")
    needs = f"{Measure('equity').amount(row['equity_needed'])} equity"
    call = f"calling {row['bet']:,.10g} into {row['pot']:,.10g}"
    if "call_value" not in row:
        yield f"{call} needs {needs}"
        return
    gap = Gap.in_row(row, "call_value")
    if gap.decided:
        verdict = f"{'gains' if gap.value > 0 else 'loses'} {measure.gap(abs(gap))} on average"
    else:
        verdict = "breaks even" if gap.is_nothing else f"is undecided, at {measure.gap(gap, True)}"
    yield f"{call} {verdict}. It needs {needs} and has {Measure('equity').estimate(row)}"


def _classes(frame: "pd.DataFrame") -> Clauses:
    for group, when in {"made": "now", "river": "by the river"}.items():
        rows = frame[frame["group"] == group]
        if tops := _rows(rows[rows["probability"] >= rows["probability"].max() - SAME]):
            names = listed(row["hand_class"] for row in tops)
            chance = Measure("probability").estimate(tops[0]) + " each" * (len(tops) > 1)
            yield f"the likeliest hand {when} is {names}, at {chance}"


def _gains(frame: "pd.DataFrame") -> Clauses:
    gap = Gap.in_row(_rows(frame.tail(1))[0], "gain")
    if gap.is_nothing:
        yield "the best response to the policy gained nothing in this sample"
    elif gap.decided:
        yield f"the best response to the policy gains {Measure('gain').gap(gap)} of pot share"
    else:
        amount = Measure("gain").gap(gap, signed=True)
        yield f"the gain of the best response to the policy is undecided, at {amount} of pot share"


def _listing(frame: "pd.DataFrame", measure: str | None) -> Clauses:
    """Single hands and games, which are facts and not estimates."""
    if "story" in frame:
        last = frame[frame["hand"] == frame["hand"].max()]
        standing = some_of(map(label, last.loc[last["stack"] == last["stack"].max(), "player"]))
        hands = counted(frame["hand"].max(), "hand")
        yield f"this one game lasted {hands}, and {standing} ended with the largest stack"
    elif measure and "player" in frame and frame[measure].notna().any():
        totals = frame.groupby("player", sort=False)[measure].sum()
        what = "game" if "game" in frame else "hand"
        played = frame["game"].nunique() if "game" in frame else frame["hand_id"].nunique()
        tops = some_of(map(label, totals.index[totals == totals.max()]))
        yield (
            f"the largest total over {counted(played, what)} is {totals.max():,.10g} "
            f"{'shots' if measure == 'shots' else 'chips'}, for {tops}. A total has no interval, "
            "so it ranks nobody"
        )
    else:
        yield f"the table has {counted(len(frame), 'row')}"


_BY_COLUMNS: Sequence[tuple[Sequence[str], Callable[["pd.DataFrame"], Clauses]]] = (
    (("discard", "could_be_best"), _discards),
    (("discards", "loss"), _losses),
    (("opponent", "decided"), _matches),
    (("setup", "baseline"), _setups),
    (("measure", "mean"), _host),
    (("probability", "at_least"), _amounts),
    (("still_in",), _survival),
    (("hand", "spiral"), _course),
    (("card", "out"), _next_cards),
    (("equity_needed",), _call),
    (("group", "hand_class"), _classes),
    (("stage", "gain"), _gains),
)
