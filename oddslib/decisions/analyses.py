"""What to do in a hand."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.notation import CardsLike
from oddslib.cards.ranges import RangeLike
from oddslib.decisions import results
from oddslib.decisions.advice import appraised, value_columns
from oddslib.decisions.beliefs import Question, beliefs_about
from oddslib.decisions.budgets import Budget
from oddslib.decisions.choices import amounts_at, choices_at, read_sizes
from oddslib.decisions.ranges import DEFAULT_PRECISIONS, own_columns, range_columns
from oddslib.decisions.recorded import played_at
from oddslib.decisions.spots import spot_in
from oddslib.decisions.typed_hands import given_ranges, typed_spot
from oddslib.decisions.values import DEFAULT_PRECISION
from oddslib.engine.amounts import MAX_CHIPS
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Rules, RulesLike, checked_seats, read_rules
from oddslib.errors import InputError, PathLike, choice, is_list, one_each
from oddslib.histories.opening import RecordedHand, find_hand, open_hand
from oddslib.histories.replaying import USUAL_STACK
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.options import Option
from oddslib.strategies.registry import StrategyLike, label
from oddslib.strategies.seating import STRATEGY_FORMS, check_entries, read_entries, runs_python
from oddslib.table.hands import Hand

ROW_KINDS = ("action", "range", "class", "own")
METHODS = ("auto", "sample")


def _refuse(given: dict[str, Any], reason: str) -> None:
    for name, value in given.items():
        if not (value is None or (isinstance(value, str | dict) and not value)):
            raise InputError(f"{reason}, so leave out {name}.", argument=name)


def _typed_stacks(stacks: Any, players: Any, strategies: Any, rules: Rules) -> list[Any]:
    if players is None:
        lists = [each for each in (stacks, strategies) if is_list(each) and len(each) > 1]
        players = len(lists[0]) if lists else 2
    usual = min(USUAL_STACK * rules.blinds[1], MAX_CHIPS)
    return _one_each("stacks", usual if stacks is None else stacks, checked_seats(rules, players))


def _opened(history: PathLike, hand: Any, player: str | None, decision: int | None) -> Hand:
    """By default, the decisions are those of the player whose history it is, if that is known."""
    outcome = find_hand(history, hand)
    record, size = outcome.record, GAMES[outcome.record.setup.game].hole_size
    known = [seat for seat, cards in enumerate(record.dealt) if len(cards) == size]
    if player is None and len(owners := known if record.hero is None else [record.hero]) == 1:
        player = record.players[owners[0]]
    return open_hand(outcome, -1 if decision is None else decision, player)


def _decider(hand: object) -> int | None:
    """Who decided next in a history. Nobody, if the hand has been played on."""
    if isinstance(hand, RecordedHand) and hand._next:
        actions, seat, code = hand._next
        if actions == len(hand.actions) and (code is None) == (hand.to_act is None):
            return seat
    return None


def _one_each(name: str, given: Any, seats: int) -> list[Any]:
    return one_each(name, next(iter(given)) if is_list(given) and len(given) == 1 else given, seats)


@analysis(
    command="actions",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=[
        "AhJh --line 'raise 6, call, Kh8h7d, check, bet 8'",
        "QsQd --players 6 --line 'CO raise 6, BTN raise 20' --seat BB --by class",
        "AsKd7h4c2s --game shrinkage --line 'discard 2s, call, check, Kh8h7d' --strategies tight",
        "2305411 --history hands.txt --player Hero --decision -1",
    ],
    results=results.ACTION_VALUES,
)
def action_values(
    hand: Annotated[
        Hand | CardsLike | int,
        Option(
            "The cards that you were dealt, or with a history the hand's number. In Python it may "
            "be a Hand that is stopped at a bet or a discard."
        ),
    ],
    strategies: Annotated[
        StrategyLike | Sequence[StrategyLike],
        Option(
            f"How the seats play, your own later on too. One for all, or one each: "
            f"{STRATEGY_FORMS}.",
            many=True,
            or_one=True,
        ),
    ] = "typical",
    *,
    line: Annotated[
        str,
        Option(
            "The hand so far, up to your turn, as in 'raise 6, call, Kh8h7d, check, bet 8'. In "
            "Shrinkage it has your own discards, as in 'discard 2c'."
        ),
    ] = "",
    seat: Annotated[
        int | str | None,
        Option(
            "Your seat, as a number from 0 or a position such as BTN. Default: the one to act, or "
            "the first to discard.",
            str,
        ),
    ] = None,
    players: Annotated[
        int | None, Option("How many were dealt in. Default: 2, or one for each stack.")
    ] = None,
    stacks: Annotated[
        int | Sequence[int] | None,
        Option(
            "The chips at the start of the hand: one for all, or one each from the button's left. "
            "Default: 100 big blinds.",
            many=True,
            or_one=True,
        ),
    ] = None,
    rules: RulesLike = None,
    ranges: Annotated[
        Mapping[Any, RangeLike] | Sequence[str] | None,
        Option(
            "What any players held on entering the pot, by position, as in UTG=77+,AQs+. Their "
            "later play narrows it.",
            many=True,
        ),
    ] = None,
    face_up: Annotated[
        Mapping[Any, CardsLike] | Sequence[CardsLike] | bool | None,
        Option(
            "In Shrink & Drink, the cards that each seat has thrown face up, in order: a list by "
            "seat, or by position as in BTN=2s9d.",
            many=True,
        ),
    ] = None,
    history: Annotated[
        PathLike | None, Option("Take the hand from these hand histories.", files="read")
    ] = None,
    player: Annotated[
        str | None,
        Option("In a history, whose decisions count. Default: its owner's, or else everyone's."),
    ] = None,
    decision: Annotated[
        int | None,
        Option("In a history, which decision: from 0, or from -1 at the end. Default: -1."),
    ] = None,
    amounts: Annotated[
        Sequence[int | str] | None,
        Option(
            "The totals to bet or raise to, or all-in. Default: the least, the most, some shares "
            "of the pot, and the sizes that expert uses here.",
            many=True,
        ),
    ] = None,
    by: Annotated[
        str,
        Option(
            "Show the actions, or the range that each opponent's play implies, by combo or by "
            "class of hand. 'own' is the range that your own play implies.",
            choices=ROW_KINDS,
        ),
    ] = "action",
    method: Annotated[
        str,
        Option(
            "'auto' solves or enumerates where it can, and 'sample' plays the hand out.",
            choices=METHODS,
        ),
    ] = "auto",
    trials: Annotated[int | None, Option("How many deals to sample.")] = None,
    precision: Annotated[
        float | None,
        Option(
            "Sample until every value's standard error is this share of the pot. Default: 0.01, "
            "with a limit on the work."
        ),
    ] = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> Job:
    """What each action in a hand is worth in chips, and what expert does there.

    Only what the deciding seat can see is used. Each opponent's range is read from how they have
    played. With one opponent after the flop, the rest of the hand is solved from both ranges.
    Elsewhere, and against any strategy but typical, each action is played out on the same deals.
    See docs/decisions.md.

    Returns
    -------
    DataFrame
        One row per action: `action`, its `amount` (what a call adds, or what a bet or raise is to),
        the `card` of a discard, and all three as one `choice`. `value` is the expected chips from
        this point on, so folding is 0. It has its error and interval, and its `loss` against the
        best. `tighter` and `wilder` are the values against such opponents. An action
        `could_be_best` if it is the best against either, or if no other is surely better. `expert`
        is the chance that expert takes it, and `note` has whatever qualifies the answer. A discard
        also has its `share` at showdown.

        With ``by="range"``, one row for each opponent who is left and each `combo`, with its
        `probability`, and its `weight` beside that opponent's likeliest. `Range` accepts one
        opponent's rows. With ``by="class"``, one row for each `hand_class`. In Shrinkage they tell
        of the best two of the cards held.

    Examples
    --------
    >>> import oddslib as ol
    >>> hand = ol.Hand([200, 200], cards=["7s7d", None], board="Kh8h7c")
    >>> hand.raise_to(6); hand.call(); hand.call(); hand.raise_to(8)
    >>> values = action_values(hand, "tight", amounts=[24], seed=1)
    >>> values["choice"].tolist(), bool(values["value"][1] > hand.pot)
    (['fold', 'call', 'raise 24'], True)

    The same hand, as it is typed:

    >>> line = "raise 6, call, Kh8h7c, check, bet 8"
    >>> values.equals(action_values("7s7d", "tight", line=line, amounts=[24], seed=1))
    True
    """
    typed = {"line": line, "players": players, "stacks": stacks, "rules": rules, "face_up": face_up}
    if isinstance(hand, Hand):
        _refuse({"history": history}, "The hand is a Hand already")
    if history is None:
        _refuse({"player": player, "decision": decision}, "There is no history")
    else:
        hand = _opened(history, hand, player, decision)
    decider, sizes = _decider(hand), read_sizes(amounts)
    if isinstance(hand, Hand):
        _refuse(typed, "The hand has its own table and play")
        spot = spot_in(hand, decider if seat is None else seat)
    else:
        chips = _typed_stacks(stacks, players, strategies, table := read_rules(rules))
        spot = typed_spot(hand, line, chips, table, seat, filter(None, sizes), face_up)
    played = None
    if isinstance(hand, RecordedHand) and decider is not None:
        played = played_at(hand, spot)
    entries = read_entries(_one_each("strategies", strategies, len(spot.folded)))
    check_entries(entries, spot.setup.game, spot.rules.limit)
    by = choice("by", by, ROW_KINDS)
    exact, run = choice("method", method, METHODS) == "auto", Run.checked(seed, threads, progress)
    default = DEFAULT_PRECISIONS.get(by, DEFAULT_PRECISION)
    budget = Budget.checked(trials, precision, default, entries)

    question, record = Question(spot, entries, run.seed, given_ranges(spot, ranges)), {}
    codes = None if amounts is None else amounts_at(question.view, sizes)
    if isinstance(hand, Hand) and history is None:
        # A Hand has cards that the seat cannot see, so it is recorded as it would be typed.
        asked = {"ranges": ranges, "amounts": amounts, "by": by, "method": method, "trials": trials}
        record["inputs"] = spot.as_typed() | {
            "strategies": strategies,
            **asked,
            "precision": precision,
        }

    def answer(executor: Executor) -> Answer:
        extra, notes = {}, list[str]()
        if by == "action":
            choices = choices_at(spot, codes, played)
            names = {each.code: str(each) for each in choices}
            found, notes = appraised(question, list(names), budget, exact, executor)
            columns = value_columns(spot, choices, found, notes, run.seed)
            extra = {} if played is None else {"played": names[played]}
        elif by == "own":
            columns = own_columns(question)
        else:
            notes += (beliefs := beliefs_about(question)).notes
            columns = range_columns(beliefs, by, budget, executor)
            columns["note"] = [" ".join(notes)] + [""] * (len(columns["seat"]) - 1)
        return Answer(
            columns,
            results.ACTION_VALUES["range" if by == "own" else by],
            rules=spot.rules,
            spot={
                "seat": spot.seat,
                "position": spot.positions[spot.seat],
                **spot.described(),
                "to_call": spot.typed(spot.terms.to_call if spot.terms else 0),
                "stacks": spot.starting_stacks,
                "strategies": [label(entry) for entry in entries],
                **extra,
            },
            notes=notes,
            **record,
        )

    return Job(answer, run.on_one_thread_if(runs_python(entries)))
