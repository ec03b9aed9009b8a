"""Fitting `typical` to a folder of hands."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Annotated, Any

import numpy as np

from oddslib._ext.engine import strategy as native
from oddslib._ext.engine.games import STREETS
from oddslib._ext.strategies.ranges import moments_of
from oddslib._ext.table.stepper import Stepper
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.combos import COMBO_INDEX, avoiding
from oddslib.cards.notation import parse_cards
from oddslib.decisions import results
from oddslib.decisions.networks import Decisions, Play, improved, random_fit
from oddslib.decisions.recorded import read_outcomes
from oddslib.engine.games import GAMES
from oddslib.engine.rules import Rules, setup_for
from oddslib.errors import InputError, PathLike, switch
from oddslib.files import Encoding
from oddslib.histories.batches import Errors, Histories
from oddslib.histories.opening import decisions_in
from oddslib.histories.replaying import Outcome
from oddslib.histories.sources import Paths
from oddslib.montecarlo.executor import Executor, State, Steps
from oddslib.montecarlo.intervals import Estimate, mean_estimate
from oddslib.montecarlo.options import Progress, Run, Seed
from oddslib.options import Option
from oddslib.outputs import output_path
from oddslib.strategies.buckets import new_assessor
from oddslib.strategies.ranges import carried, combo_hands
from oddslib.strategies.seating import read_entries, seat_players
from oddslib.strategies.typical import FIT_SUFFIX, Fit, shipped_fit

MOST_HANDS = 20_000
# One hand in this many is kept for scoring.
_HELD_OUT = 5
# The weight of a seat whose cards were not known from the deal, and of one that `expert` played.
_UNSEEN_WEIGHT, _EXPERT_WEIGHT = 0.25, 0.3
_EXPERT_SEATS = 40_000
# By kind of decision, how strongly weights are drawn to zero, or to those of the shipped fit.
_PULLS_AFRESH, _PULLS = (2.5, 7, 6), (20, 20, 20)
# The optimiser's iterations in each round. The last round has the held-out hands too.
_ROUNDS_AFRESH, _ROUNDS = (300, 100, 100), (40, 40, 40, 40)


def _plays_in(outcome: Outcome) -> Iterator[Play]:
    """Hands that were shown are the ones that did not fold, so the unseen must count as well."""
    record, game = outcome.record, GAMES[outcome.record.setup.game]
    *_, hand = decisions_in(outcome)
    end = hand._public
    for seat in sorted({seat for _, seat, _, _ in end.actions}):
        held, dealt = len(record.holes[seat]), record.dealt[seat]
        cards = dealt[:held] + dealt[held:][::-1]
        is_known = len(cards) == game.hole_size
        if is_known and record.known_from_deal >> seat & 1:
            yield Play(end, seat, cards)
        elif not game.has_discards:
            yield Play(end, seat, cards if is_known else (), _UNSEEN_WEIGHT)


def _expert_plays(seed: int) -> Iterator[Play]:
    """Before the flop, at the tables of which public hands say nothing."""
    rng = np.random.default_rng(seed)
    while True:
        game = "shrinkage" if rng.random() < 0.25 else "holdem"
        limit = "fixed" if rng.random() < 0.25 else "no"
        seats = int(rng.choice([2, 2, 2, 2, 2, 3, 3, 4, 6, 6, 8]))
        depth = math.exp(rng.uniform(math.log(3), math.log(50)))
        if (seats == 2 or limit == "fixed" or game != "holdem") and rng.random() < 0.6:
            depth = 100
        setup = setup_for(Rules(game, limit, 100, ante=10 * (rng.random() < 0.2)), seats)
        # Some seats go to other players, so that it meets their sizes too.
        names = rng.choice(["expert", "tight", "maniac", "random"], seats, p=[0.85, *[0.05] * 3])
        (players,) = seat_players(read_entries(names.tolist()), game)
        for _ in range(20):
            *holes, board = rng.permutation(52)[: 5 * seats + 5].reshape(-1, 5).tolist()
            holes = [cards[: GAMES[game].hole_size] for cards in holes]
            stacks = (100 * depth * rng.uniform(0.8, 1.25, seats)).astype(int).tolist()
            hand = Stepper(setup, stacks, holes, board, int(rng.integers(2**63)))
            while not (hand.over or hand.view(0).board):
                hand.step(players)
            for seat in np.flatnonzero(names == "expert").tolist():
                cards = (*hand.held(seat), *hand.discards(seat)[::-1])
                yield Play(hand.view(0), seat, cards, _EXPERT_WEIGHT)


def _player(fit: Fit) -> tuple[native.Strategy, native.Discarder]:
    return fit.compiled("holdem", new_assessor("holdem")), native.Discarder()


def _completed(plays: Sequence[Play], fit: Fit, rng: np.random.Generator) -> Iterator[Play]:
    """Draw each unknown hand from the range that the fit so far gives to its play."""
    player = _player(fit)
    for play in plays:
        if not play.cards:
            combos = np.flatnonzero(avoiding(parse_cards(play.end.board)))
            # A longer line fits fewer hands.
            tried = 16 * 4 ** len(moments_of(play.end, play.seat))
            hands = combo_hands(rng.permutation(combos)[:tried])
            weights = carried(player, play.end, play.seat, hands).weights
            drawn = rng.choice(len(hands), p=weights / weights.sum())
            play = play._replace(cards=tuple(hands[drawn, :2].tolist()))
        yield play


def _bits(plays: Sequence[Play], fit: Fit) -> Any:
    """By street: how many hands ended there, and the sums of their bits and of the squares."""
    player, sums = _player(fit), np.zeros((3, len(STREETS)))
    for end, seat, cards, _ in plays:
        if len(cards) == 2 and (moments := moments_of(end, seat)):
            combos = np.flatnonzero(avoiding(parse_cards(end.board)))
            weights = carried(player, end, seat, combo_hands(combos)).by_combo()
            lift = weights[COMBO_INDEX[cards]] / weights[combos].mean()
            bits = math.log2(0.98 * lift + 0.02)
            sums[:, STREETS.index(moments[-1][0].street)] += 1, bits, bits * bits
    return sums


def plays_by_hand(histories: Histories, run: Run) -> tuple[list[list[Play]], dict[str, Any]]:
    hands: list[list[Play]] = []

    def take(hand_id: str, outcome: Outcome) -> None:
        if len(hands) < MOST_HANDS and (plays := list(_plays_in(outcome))):
            hands.append(plays)

    return hands, read_outcomes(histories, run, take)


def fit_rounds(
    fitted: list[Play], scored: list[Play], afresh: bool, seed: int, state: State
) -> Steps:
    """Draw the unknown cards and improve the fit, in turn. It is scored before the last round."""
    assessors = {game: new_assessor(game) for game in GAMES}
    rounds, pulls = (_ROUNDS_AFRESH, _PULLS_AFRESH) if afresh else (_ROUNDS, _PULLS)
    first = anchor = random_fit(seed) if afresh else shipped_fit()
    guides = []
    if afresh:
        anchor = Fit(*map(np.zeros_like, first))
        guides = [Decisions.of(islice(_expert_plays(seed), _EXPERT_SEATS), assessors)]
    for at in range(int(state.get("rounds", 0)), len(rounds)):
        start, plays = Fit(state["first"], state["second"]) if at else first, fitted
        if at == len(rounds) - 1:
            state["bits"], plays = _bits(scored, start), fitted + scored
        elif afresh and not at:
            plays = [play for play in fitted if play.weight == 1]
        known = Decisions.of(_completed(plays, start, np.random.default_rng([seed, at])), assessors)
        state |= improved(start, anchor, pulls, [*guides, known], rounds[at])._asdict()
        state["rounds"] = np.array(at + 1)
        yield at + 1, len(rounds)


@analysis(
    command="fit",
    subject="Strategy",
    games="hold'em, Shrinkage",
    examples=["hands/ --out friday.fit"],
    results=results.FIT,
)
def fit_typical(
    path: Paths,
    *,
    out: Annotated[
        PathLike | None,
        Option("Save the fit as this .fit file, which serves as a strategy.", files="written"),
    ] = None,
    afresh: Annotated[
        bool, Option("Start from nothing, and not from typical. It needs thousands of open hands.")
    ] = False,
    errors: Errors = "skip",
    encoding: Encoding = None,
    seed: Seed = None,
    progress: Progress = None,
) -> Job:
    """Fit the model of people, typical, to the players in some hand histories.

    It moves as far from the shipped fit as the hands justify. Seats whose cards were never shown
    count too. Up to 20,000 hands are used. See docs/typical.md.

    Returns
    -------
    DataFrame
        The score on a fifth of the hands, before the fit saw them. There is a row for each
        `street` on which known hold'em `hands` made their last decision. `bits` is what the
        inferred range told about the real cards, with its error and interval: 0 is no better than
        any two cards, and each bit doubles their chance. `typical_bits` is that of the shipped fit.

    Examples
    --------
    >>> import oddslib as ol, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = ol.simulate(["loose"] * 3, hands=100, out=f"{folder}/some.phhs", seed=1)
    ...     _ = fit_typical(folder, out=f"{folder}/ours.fit", seed=1)
    ...     held = ol.action_values("AsKs", f"{folder}/ours.fit", line="raise 5", by="range")
    >>> held.attrs["spot"]["strategies"], bool(held["probability"].all())
    (['ours', 'ours'], True)
    """
    histories, run = Histories(path, errors, encoding), Run.checked(seed, 1, progress)
    given = None if out is None else output_path(out, "out", [FIT_SUFFIX])
    afresh = switch("afresh", afresh)

    def answer(executor: Executor) -> Answer:
        hands, faults = plays_by_hand(histories, run)
        scored = [play for plays in hands[_HELD_OUT - 1 :: _HELD_OUT] for play in plays]
        fitted = [play for at, plays in enumerate(hands, 1) if at % _HELD_OUT for play in plays]
        if not any(play.weight == 1 or not afresh for play in fitted):
            raise InputError("There is no hand with decisions and cards to fit.", argument="path")
        steps = partial(fit_rounds, fitted, scored, afresh, run.seed)
        state = executor.iterate("fit", "rounds", steps)
        if saved := executor.output_path(given, FIT_SUFFIX):
            Fit(state["first"], state["second"]).save(saved, hands=len(hands), seed=run.seed)
        streets = np.flatnonzero(state["bits"][0])
        counts, *sums = state["bits"][:, streets]
        each = [mean_estimate(*own) for own in zip(*sums, counts, strict=True)]
        bits = Estimate(*np.reshape(each, (-1, 4)).T)
        columns = {
            "street": np.array(STREETS, object)[streets],
            "hands": counts.astype(np.int64),
            **bits.columns("bits"),
            "typical_bits": _bits(scored, shipped_fit())[1, streets] / counts,
        }
        return Answer(columns, results.FIT, hands_read=len(hands), **faults)

    return Job(answer, run)
