"""Shrinkage's last discard when betting follows, beside the discard that suits a showdown."""

from functools import partial
from itertools import combinations
from typing import Annotated, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from oddslib._ext.solving.cfr import RESPOND
from oddslib._ext.solving.skilled_range import deals_by_discard
from oddslib.analysis.declaration import analysis
from oddslib.analysis.jobs import Answer, Job
from oddslib.cards.notation import CARD_NAMES, Cards, CardsLike, card_text, parse_cards
from oddslib.engine.actions import CALL
from oddslib.errors import InputError, about, choice, is_list, quoted, whole_number
from oddslib.montecarlo.executor import Executor
from oddslib.montecarlo.intervals import Floats
from oddslib.montecarlo.options import Progress, Run, Threads
from oddslib.options import Option, with_keywords
from oddslib.shrinkage.policies import TABLE_SIZES, policy_for
from oddslib.solving import options, results
from oddslib.solving.discard_games import KEPT_AND_DEAD, DiscardGame, DiscardTrainer
from oddslib.solving.menus import PLAYERS
from oddslib.solving.plays import Play
from oddslib.solving.ranges import SKILLED, ratio
from oddslib.solving.spots import Betting
from oddslib.solving.tables import stacked
from oddslib.solving.training import Goal

_TURN = 2


def _read_range(given: Any, board: Cards, trios: NDArray[np.uint8], players: int) -> Floats:
    word = given.strip().lower() if isinstance(given, str) else ""
    if word == "random":
        return np.ones(len(trios))
    if word == SKILLED:
        first, second, dead = trios[:, KEPT_AND_DEAD].T
        deals = deals_by_discard(policy_for(players), board)[first, second, dead]
        return np.asarray(deals.sum(axis=0), float)
    listed = set()
    for hand in given.split(",") if word else given if is_list(given) else [given]:
        cards = parse_cards(hand, "a hand")
        if len(cards) != 3:
            raise InputError(
                f"{quoted(hand)} is not three cards. Give hands such as 'AsKd7c,QhJh2d', or "
                f"{SKILLED!r} or 'random'."
            )
        listed.add(tuple(sorted(cards, reverse=True)))
    return np.array([tuple(trio) in listed for trio in trios.tolist()], float)


def _checked_game(ranges: Any, board: object, betting: Betting, players: int) -> DiscardGame:
    cards = parse_cards(board, "the board")
    if len(cards) != 4:
        raise InputError(
            f"The last discard is on the turn, so give a board of four cards, not {quoted(board)}.",
            argument="board",
        )
    deck = [card for card in reversed(range(52)) if card not in cards]
    trios, tree = np.array(list(combinations(deck, 3)), np.uint8), betting.tree(_TURN)
    with about("ranges"):
        if not is_list(ranges) or len(ranges) != 2:
            raise InputError(
                f"Give two ranges, of which the first acts first, not {quoted(ranges)}."
            )
        weights = np.array([_read_range(each, cards, trios, players) for each in ranges])
        if weights.any(axis=1).all() and (game := DiscardGame(tree, cards, trios, weights)).deals:
            return game
        raise InputError("The ranges have no deal on this board. Add hands with other cards.")


def _hands(trainer: DiscardTrainer, play: Play, player: int, players: int) -> dict[str, Any]:
    """One row for each trio, with the largest loss first."""
    game, policy = trainer.game, policy_for(players)
    deals = game.weights[player] * game.against[player]
    held = np.flatnonzero(deals)
    trios, rows = game.trios[held], np.arange(len(held))
    # Each discard is followed by the best betting against the solution.
    sums = trainer.sums(trainer.discards, RESPOND, player)
    values = sums[held] / game.against[player, held, None]
    values = (values * game.root.pot + game.root.even_split(player)) / game.tree.scale
    checks = play.probabilities(game.root.after([CALL] * player), game.board)[0].reshape(-1, 3)
    # The policy throws cards of equal rank equally often if they score the same.
    thrown = np.array(
        [[card in policy.discards(trio, game.board) for card in trio] for trio in trios.tolist()]
    )
    best, usual = values.argmax(axis=1), np.where(thrown, values, np.inf).argmin(axis=1)
    losses = values.max(axis=1, keepdims=True) - values
    columns = {
        "player": np.full(len(held), PLAYERS[player]),
        "hand": np.array([card_text(trio) for trio in trios.tolist()]),
        "frequency": deals[held] / game.deals,
        "discard": np.take(CARD_NAMES, trios[rows, best]),
        "probability": trainer.discards[player, held, best],
        "value": values.max(axis=1),
        "bets": 1 - checks[held, best],
        "policy_discard": np.take(CARD_NAMES, trios[rows, usual]),
        "loss": (losses * thrown).sum(axis=1) / thrown.sum(axis=1),
    }
    order = np.argsort(-columns["loss"], kind="stable")
    return {name: column[order] for name, column in columns.items()}


def _summary(hands: dict[str, Any], value: float, least_loss: float) -> dict[str, Any]:
    shares, losses = hands["frequency"], hands["loss"]
    differing = shares * (losses > least_loss)
    return {
        "player": hands["player"][0],
        "value": value,
        "differs": differing.sum(),
        "loss": (shares * losses).sum(),
        "loss_if_differs": ratio((differing * losses).sum(), differing.sum()),
        "largest_loss": losses.max(),
    }


def _answer(
    game: DiscardGame, betting: Betting, players: int, goal: Goal, by: str, executor: Executor
) -> Answer:
    trainer = DiscardTrainer(game, goal, executor)
    play, least_loss = trainer.train(), goal.target * betting.pot
    tables = [_hands(trainer, play, player, players) for player in range(2)]
    if by == "player":
        values = play.record()["values"]
        tables = [_summary(*pair, least_loss) for pair in zip(tables, values, strict=True)]
    return Answer(
        stacked(tables),
        results.DISCARDS[by],
        spot=betting.arguments(),
        board=card_text(game.board),
        least_loss=least_loss,
        **play.record(),
    )


@analysis(
    command="solve-discards",
    subject="Strategy",
    games="Shrinkage",
    examples=["KsQh5h,As9d9c AhJh7s,KdTc2s --board Kh8h7d2c --pot 40 --stack 200 --by hand"],
    results=results.DISCARDS,
)
@with_keywords(options.Solving, options.DEFAULTS)
def solve_discards(
    ranges: Annotated[
        Any,
        Option(
            "The three cards that each player may hold, of which the first acts first: skilled for "
            "those that the discard policy holds, random, or hands such as AsKd7c,QhJh2d.",
            many=True,
            by_place=True,
        ),
    ] = (SKILLED, SKILLED),
    *,
    board: Annotated[CardsLike, Option("The flop and then the turn. Required.")] = None,
    pot: options.RequiredPot = None,
    stack: options.RequiredStack = None,
    players: Annotated[int, Option("How many were dealt in, which picks the policy.")] = 2,
    by: Annotated[
        str, Option("Give each player's totals, or every hand.", choices=results.DISCARDS)
    ] = "player",
    threads: Threads = None,
    progress: Progress = None,
    **given: Unpack[options.Solving],
) -> Job:
    """Shrinkage's turn discard, solved together with the betting that follows.

    Returns
    -------
    DataFrame
        By default one row per player: the `value`, the share of deals on which the best discard
        `differs` from the showdown policy's by more than `target` times the pot, and the chips
        that the policy's discard loses. By hand: the best `discard`, its `probability` in the
        solution and its `value`, how often the hand then `bets` if nobody has, the
        `policy_discard`, and its `loss`.

    Examples
    --------
    >>> hands = ["KsKd5h,As9d9c", "AhJh7s,KcTc2s"]
    >>> found = solve_discards(hands, board="Kh8h7d2c", pot=40, stack=80, by="hand")
    >>> found.set_index("hand").loc["KsKd5h", "discard"]
    '5h'
    """
    betting, goal = options.read_solving(pot, stack, given)
    run, breakdown = Run.checked(0, threads, progress), choice("by", by, results.DISCARDS)
    dealt_in = whole_number("players", players, TABLE_SIZES[0], TABLE_SIZES[-1])
    goal.check_memory(game := _checked_game(ranges, board, betting, dealt_in))
    return Job(partial(_answer, game, betting, dealt_in, goal, breakdown), run)
