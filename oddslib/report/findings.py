"""What one point of an analysis found, in sentences computed from its rows.

No sentence calls a difference unless its interval excludes zero. Where a result has no error for
a difference between its rows, the sum of theirs is used, which holds however they are linked.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import comb
from typing import TYPE_CHECKING, Any, TypeAlias

from oddslib.cards.notation import counted
from oddslib.plots.shapes import main_measure, row_labels
from oddslib.plots.words import told_apart, with_suits
from oddslib.report.phrases import Gap, Measure, Row, introduced, name_of, some_of, stderr_of

if TYPE_CHECKING:
    import pandas as pd

Sentences: TypeAlias = Iterator[str]
_MOST_NAMED = 4


def point_findings(kind: str, frame: "pd.DataFrame", attrs: Mapping[Any, Any]) -> list[str]:
    """The most telling sentence comes first."""
    for columns, tell in _BY_COLUMNS:
        if all(column in frame for column in columns):
            return list(tell(frame))
    measure = main_measure(frame.columns)
    if not measure or "stderr" not in frame:
        return list(_listing(frame, measure))
    told = list(ranking(frame, measure, attrs.get("differences") or ()))
    for extra in ALSO_TOLD.get(kind, ()):
        told += list(ranking(frame, extra))[:1]
    return _spiral(frame) + told if "spiral" in frame else told


# Measures beside the headline one that a reader of these analyses wants to hear about.
ALSO_TOLD = {"expected_shots": ("win",), "shrink_and_drink": ("bb_per_100",)}


def _rows(frame: "pd.DataFrame") -> list[Row]:
    return list(frame.to_dict("records"))


def ranking(frame: "pd.DataFrame", column: str, paired: Sequence[Row] = ()) -> Sentences:
    """`paired` has the differences between rows, where the analysis measured them."""
    measure, labels = Measure(column), row_labels(frame.columns)
    frame = frame[frame[column].notna()]
    pairs = comb(len(frame), 2)
    if len(frame) > 400:
        frame = frame.loc[[*frame[column].nlargest(200).index, frame[column].idxmin()]]
    rows = _rows(frame)
    names = told_apart(name_of(row, labels) for row in rows)
    ranked = sorted(zip(names, rows, strict=True), key=lambda each: -each[1][column])
    if len(ranked) < 2:
        yield from (f"The {measure.noun} is {measure.estimate(row)}." for _, row in ranked)
        return
    known = {(pair["strategy"], pair["opponent"]): pair for pair in paired}
    (leader, best), *others = ranked

    def lead_over(name: str, row: Row) -> Gap:
        if pair := known.get((leader, name)):
            return Gap(*(_number(pair[part]) for part in ("difference", "ci_low", "ci_high")))
        error = stderr_of(best, column) + stderr_of(row, column)
        return Gap.of(best[column] - row[column], error, pairs)

    leads = {name: lead_over(name, row) for name, row in others}
    close = [name for name, lead in leads.items() if not lead.decided]
    (second, _), (last, worst) = others[0], others[-1]
    top = f"{leader} {measure.leads}, at {measure.estimate(best)}"
    if not close:
        yield f"{top}, above {second} by {measure.gap(leads[second])}."
    elif all(leads[name].is_nothing for name in close):
        yield f"{top}, level with {some_of(close)}."
    else:
        yield (
            f"Which of {some_of([leader, *close])} {measure.leads} is undecided: "
            f"{leader} is at {measure.estimate(best)}, and differs from {second} by "
            f"{measure.gap(leads[second], signed=True)}."
        )
    if last not in close:
        yield f"At the other end, {last} is at {measure.estimate(worst)}."


def _number(value: Any) -> float:
    return float("nan" if value is None else value)


def _spiral(frame: "pd.DataFrame") -> list[str]:
    row, share = _rows(frame.tail(1))[0], Measure("heaviest_share")
    gap = Gap.of(row["spiral"], row["spiral_stderr"])
    takes = f"the heaviest drinker takes {share.estimate(row)} of the drinks"
    if gap.is_nothing:
        return [f"Drink changes nobody's pace, and {takes}."]
    verdict = "Whether the game spirals is undecided"
    if gap.decided:
        verdict = "The game spirals" if gap.value > 0 else "Drink evens the game out"
    return [f"{verdict}: {takes}, and drink itself adds {share.gap(gap, signed=True)} of that."]


def _course(frame: "pd.DataFrame") -> Sentences:
    end = frame[frame["hand"] == frame["hand"].max()]
    yield from _spiral(end)
    for sentence in list(ranking(end.drop(columns="hand"), "drinks"))[:1]:
        yield introduced(f"After {counted(end['hand'].iloc[0], 'hand')}", sentence)


def _discards(frame: "pd.DataFrame") -> Sentences:
    (best, *others), value = _rows(frame.sort_values("loss", kind="stable")), Measure("value")
    cards = [with_suits(row["discard"]) for row in (best, *others)]
    close = [card for card, row in zip(cards[1:], others, strict=True) if row["could_be_best"]]
    yield f"Throwing {cards[0]} is worth {value.estimate(best)} of the pot" + (
        ", the most of any discard."
        if not close
        else f", and so is {some_of(close)}."
        if best["stderr"] == 0
        else f". Whether it is better than {some_of(close)} is undecided."
    )
    if not others[-1]["could_be_best"]:
        loss = Gap.of(others[-1]["loss"], others[-1]["loss_stderr"], comb(len(cards), 2))
        yield f"The worst discard, {cards[-1]}, gives up {value.gap(loss)}."


def _losses(frame: "pd.DataFrame") -> Sentences:
    def costs(row: Row) -> str:
        gap = Gap(row["loss"], row["ci_low"], row["ci_high"])
        amount = "nothing" if gap.is_nothing else Measure("loss").gap(gap)
        doubt = "" if gap.decided or gap.is_nothing else ", which is undecided"
        return f"{name_of(row, ['discards'])} gives up {amount}{doubt}"

    yield f"Against a skilled discard, {'; '.join(map(costs, _rows(frame)))}."


def _matches(frame: "pd.DataFrame") -> Sentences:
    column = main_measure(frame.columns) or ""
    verb = "beats" if column == "bb_per_100" else "is ahead of"
    ahead = frame[frame["decided"] & (frame[column] > 0)]
    records = sorted(ahead.groupby("strategy", sort=False), key=lambda each: -len(each[1]))
    told = [f"{name} {verb} {some_of(rows['opponent'])}" for name, rows in records[:_MOST_NAMED]]
    if told:
        yield f"{'; '.join(told)}."
    open_pairs = {
        tuple(sorted(pair))
        for pair in frame.loc[~frame["decided"], ["strategy", "opponent"]].values
    }
    if open_pairs:
        yield f"Undecided: {some_of(' against '.join(pair) for pair in sorted(open_pairs))}."


def _setups(frame: "pd.DataFrame") -> Sentences:
    for setup, rows in list(frame.groupby("setup", sort=False))[: 2 * _MOST_NAMED]:
        changes = []
        for name in ("shots", "win", "hands"):
            own = rows[(rows["measure"] == name) & (rows["player"] != "heaviest drinker")]
            if own.empty:
                own = rows[rows["measure"] == f"{name}_per_player"]
            for row in _rows(own.loc[[own["difference"].abs().idxmax()]] if len(own) else own):
                measure = Measure(row["measure"])
                gap = Gap(row["difference"], row["ci_low"], row["ci_high"])
                whose = "the game's" if row["player"] == "table" else f"{row['player']}'s"
                amount = "nothing" if gap.is_nothing else measure.gap(gap, signed=True)
                doubt = "" if gap.decided or gap.is_nothing else ", which is undecided"
                changes.append(f"{whose} {measure.noun} by {amount}{doubt}")
        yield f"Against “{rows['baseline'].iloc[0]}”, “{setup}” changes {'; '.join(changes)}."


def _host(frame: "pd.DataFrame") -> Sentences:
    rows = {row["measure"]: row for row in _rows(frame)}

    def mean(name: str) -> str:
        return Measure("").estimate(rows[name], "mean")

    yield (
        f"A night opens {mean('cans opened')} of {rows['cans brought']['mean']:g} cans and lasts "
        f"{mean('hours')} hours. Nine nights in ten open {rows['cans opened']['p90']:g} at most."
    )
    heaviest = mean("heaviest drinker's standard drinks")
    yield f"The heaviest drinker has {heaviest} US standard drinks."


def _amounts(frame: "pd.DataFrame") -> Sentences:
    def reached(rows: "pd.DataFrame", share: float) -> int:
        return int(rows.loc[rows["at_least"] >= share, "shots"].max())

    alike = defaultdict(list)
    for name, rows in frame.groupby("player", sort=False):
        alike[reached(rows, 0.5), reached(rows, 0.1)].append(str(name))
    for (usual, bad), names in sorted(alike.items(), reverse=True)[: _MOST_NAMED + 1]:
        who = some_of(names).replace("heaviest drinker", "the heaviest drinker")
        yield f"For {who}, half the games reach {usual} shots, and one in ten reaches {bad}."


def _survival(frame: "pd.DataFrame") -> Sentences:
    likely_out = frame[frame["still_in"] < 0.5].groupby("player", sort=False)["hand"].min()
    exits = [f"{name} by hand {hand}" for name, hand in likely_out.sort_values().items()]
    if exits:
        yield f"More likely out than in are {some_of(exits)}."
    yield f"The longest game sampled had {counted(frame['hand'].max(), 'hand')}."


def _call(frame: "pd.DataFrame") -> Sentences:
    row = _rows(frame)[0]
    needs = f"Calling {row['bet']:g} needs {Measure('equity').number(row['equity_needed'])} equity"
    if "call_value" not in row:
        yield f"{needs}."
        return
    gap = Gap.of(row["call_value"], row.get("stderr", 0))
    doubt = "" if gap.decided or gap.is_nothing else " Whether to call is undecided."
    yield f"{needs}, and is worth {Measure('call_value').estimate(row)}.{doubt}"


def _classes(frame: "pd.DataFrame") -> Sentences:
    for group, words in {"made": "Now", "river": "By the river"}.items():
        for row in _rows(frame[frame["group"] == group].nlargest(1, "probability")):
            chance = Measure("probability").estimate(row)
            yield f"{words} the likeliest hand is {row['hand_class']}, at {chance}."


def _gains(frame: "pd.DataFrame") -> Sentences:
    total = Measure("gain").estimate(_rows(frame.tail(1))[0])
    yield f"The best response to the policy gains {total} of the pot."


def _listing(frame: "pd.DataFrame", measure: str | None) -> Sentences:
    """Single hands and games, which are facts and not estimates."""
    if "story" in frame:
        winner = frame[frame["hand"] == frame["hand"].max()]
        name = winner.loc[winner["stack"].idxmax(), "player"]
        yield f"{name} wins this game, after {counted(frame['hand'].max(), 'hand')}."
    elif measure and "player" in frame and frame[measure].notna().any():
        totals = frame.groupby("player", sort=False)[measure].sum()
        yield (
            f"Over these {len(frame):,} rows, {totals.idxmax()} has the largest total: "
            f"{Measure(measure).amount(totals.max())}. That is a count, and ranks nobody."
        )
    else:
        yield f"The table has {counted(len(frame), 'row')}."


_BY_COLUMNS: Sequence[tuple[Sequence[str], Callable[["pd.DataFrame"], Sentences]]] = (
    (("discard", "could_be_best"), _discards),
    (("discards", "loss"), _losses),
    (("opponent", "decided"), _matches),
    (("setup", "baseline"), _setups),
    (("measure", "mean"), _host),
    (("chance", "at_least"), _amounts),
    (("still_in",), _survival),
    (("hand", "spiral"), _course),
    (("equity_needed",), _call),
    (("group", "hand_class"), _classes),
    (("stage", "gain"), _gains),
)
