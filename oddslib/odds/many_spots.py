"""Equity for a DataFrame or arrays of spots."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from oddslib._ext.odds.known_hands import NO_CARD
from oddslib.analysis.declaration import with_record
from oddslib.cards.notation import parse_cards
from oddslib.cards.showdowns import HOLDEM, Game, Showdown, showdown_of
from oddslib.errors import InputError, counted, is_list, listed, quoted
from oddslib.montecarlo.options import Progress, Run, Seed, Threads
from oddslib.odds import results
from oddslib.odds.batches import CardArray, SpotBatch
from oddslib.odds.methods import Method, Precision, Request, Trials
from oddslib.odds.pot_share import DEFAULT_TRIALS
from oddslib.odds.spot_tables import input_columns
from oddslib.odds.spots import FOR_MORE_CARDS
from oddslib.options import Option, documented
from oddslib.result_text import cells_of

if TYPE_CHECKING:
    import pandas as pd

_INPUT_COLUMN = re.compile(r"player0*([0-9]{1,3})|board|dead|flop|turn|river")
_STREETS = ("flop", "turn", "river")


@documented
def equity_many(
    spots: Annotated[
        Any,
        Option(
            "A DataFrame with the columns player1, player2 and so on, and optionally board and "
            "dead. Or an integer array of cards with the shape (spots, players, cards)."
        ),
    ],
    *,
    board: Annotated[
        Any, Option("One board for all spots, or one for each, such as an array (spots, 0 to 5).")
    ] = None,
    dead: Annotated[Any, Option("Cards that are out of the deck, in the same forms.")] = None,
    game: Game = "holdem",
    method: Method = "auto",
    trials: Trials = None,
    precision: Precision = None,
    seed: Seed = None,
    threads: Threads = None,
    progress: Progress = None,
) -> "pd.DataFrame":
    """The equities of many hold'em or Omaha spots at once, on all cores.

    A cell of the DataFrame holds whatever `equity` takes, ranges included, and an empty cell is an
    empty seat. In arrays a card is ``4 * rank + suit``, and -1 fills an empty seat or the end of a
    short board. The method, trials and precision apply to each spot, and the spots' errors are
    independent. A bad spot raises InputError, which names it by its index.

    Returns
    -------
    DataFrame
        One row per spot, on the caller's index. It has `equity_1`, `equity_2` and so on, each with
        its `_stderr` and NaN for an empty seat, and then `trials` and `method`. Hi-lo adds
        `scoop_1`, `high_equity_1`, `low_equity_1` and so on.

    Examples
    --------
    >>> import pandas as pd
    >>> spots = pd.DataFrame(
    ...     {"player1": ["AsKs", "9h9d"], "player2": ["QdQc", "AK"], "board": ["Qs7s2d", ""]}
    ... )
    >>> equity_many(spots)[["equity_1", "equity_2", "method"]].round(3)
       equity_1  equity_2 method
    0     0.256     0.744  exact
    1     0.546     0.454  exact
    """
    import pandas as pd

    rule, request = showdown_of(game), Request.checked(method, trials, precision, DEFAULT_TRIALS)
    run = Run.checked(seed, threads, progress)
    if isinstance(spots, pd.DataFrame):
        batch, index = _read_frame(spots, {"board": board, "dead": dead}, rule), spots.index
    else:
        batch, index = _read_arrays(spots, board, dead, rule), pd.RangeIndex(len(spots))
    found = batch.equities(request, run, index)

    columns: dict[str, Any] = {}
    for name, values, stderr in zip(batch.estimates, found.values, found.stderr, strict=True):
        columns |= {f"{name}_{n}": row for n, row in enumerate(values, 1)}
        columns |= {f"{name}_{n}_stderr": row for n, row in enumerate(stderr, 1)}
    columns["trials"] = found.trials
    columns["method"] = pd.Series(["exact", "sample"]).array.take(found.sampled.astype(np.intp))
    frame = pd.DataFrame(columns, index, copy=False)
    inputs = {"game": game, "method": method, "trials": trials, "precision": precision}
    return with_record(frame, "equity_many", inputs, shape=results.EQUITY_MANY.name, seed=run.seed)


def _read_frame(spots: "pd.DataFrame", shown: Mapping[str, Any], rule: Showdown) -> SpotBatch:
    import pandas as pd

    cells = input_columns(spots, _INPUT_COLUMN)
    players = [f"player{n}" for n in range(1, sum(name[0] == "p" for name in cells) + 1)]
    if not 2 <= len(players) <= rule.most_players or not set(players) <= set(cells):
        raise InputError(
            "The spots need the columns player1, player2 and so on, up to "
            f"player{rule.most_players}, but have {quoted(list(spots.columns))}.",
            argument="spots",
        )
    streets = [name for name in _STREETS if name in cells]
    if streets and "board" not in cells and shown["board"] is None:
        raise InputError(
            f"The spots have {listed(streets, 'and')} but no board. Join those cards in a column "
            "named board, or give board='' for the equity before the flop.",
            argument="spots",
        )

    def column(name: str) -> list[Any] | None:
        if (given := shown[name]) is None:
            return cells.get(name)
        if name in cells:
            raise InputError(f"Give {name} as a column or as an argument, not both.", argument=name)
        if not is_list(given):
            return [given] * len(spots)
        _check_length(name, given, len(spots))
        if isinstance(given, pd.Series) and not given.index.equals(spots.index):
            raise InputError(f"{name} must have the same index as the spots.", argument=name)
        return cells_of(
            given if isinstance(given, pd.Series) else pd.Series(list(given), dtype=object)
        )

    hands = [cells[name] for name in players]
    return SpotBatch.of_columns(hands, column("board"), column("dead"), rule)


def _check_length(name: str, given: Sequence[Any], spots: int) -> None:
    if len(given) != spots:
        raise InputError(
            f"{name} has {counted(len(given), 'row')} for {counted(spots, 'spot')}. Give one row "
            "for each spot, or one text for all.",
            argument=name,
        )


def _read_arrays(spots: Any, board: Any, dead: Any, rule: Showdown) -> SpotBatch:
    shape = f"(spots, 2 to {rule.most_players}, {listed(rule.hand_sizes)})"
    wanted = f"a DataFrame, or an integer array with the shape {shape}"
    hands = _card_array("spots", spots, 3, wanted)
    if not 2 <= hands.shape[1] <= rule.most_players or hands.shape[2] not in rule.hand_sizes:
        advice = f" {FOR_MORE_CARDS}" * (rule == HOLDEM and 4 <= hands.shape[2] <= 6)
        raise InputError(f"spots must be {wanted}, not {hands.shape}.{advice}", argument="spots")

    def shown(name: str, given: Any, most: int) -> CardArray:
        if given is None or isinstance(given, str):
            given = np.tile(np.array(parse_cards(given, name), np.uint8), (len(hands), 1))
        wanted = f"text, or an integer array with the shape (spots, 0 to {most})"
        cards = _card_array(name, given, 2, wanted)
        _check_length(name, given, len(hands))
        if cards.shape[1] > most:
            raise InputError(f"{name} must be {wanted}, not {cards.shape}.", argument=name)
        return cards

    return SpotBatch(hands, shown("board", board, 5), shown("dead", dead, 52), rule)


def _card_array(name: str, given: Any, dimensions: int, wanted: str) -> CardArray:
    try:
        cards = np.asarray(given)
    except ValueError:
        raise InputError(f"{name} must be {wanted}. Its rows differ in length.") from None
    if cards.ndim != dimensions or (cards.size and cards.dtype.kind not in "iu"):
        found = f"{cards.dtype} with the shape {cards.shape}" if cards.ndim else quoted(given)
        raise InputError(f"{name} must be {wanted}, not {found}.", argument=name)
    bad = (cards < -1) | (cards >= 52)
    bad[..., :-1] |= (cards[..., :-1] < 0) & (cards[..., 1:] >= 0)
    if bad.any():
        place = np.unravel_index(bad.argmax(), bad.shape)
        raise InputError(
            f"Row {place[0]}: {cards[place]} in {name} is not a card. Use numbers from 0 to 51, "
            "and -1 only after the last card.",
            argument=name,
        )
    narrow: CardArray = np.array(cards, np.uint8, order="C")
    narrow[cards < 0] = NO_CARD
    return narrow
