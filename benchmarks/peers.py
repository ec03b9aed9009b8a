"""The peers. pokerfast's public calls hide the trial count, so its library is called directly."""

import ctypes
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import Row, best_seconds, rate_row

pokerfast = import_module("pokerfast.equity")


def peer_sample(hands: Sequence[str], stderr: float) -> tuple[float, int]:
    """The first hand's equity, and the number of trials."""
    ranges = (ctypes.c_char_p * len(hands))(*(hand.encode() for hand in hands))
    shares, trials = (ctypes.c_double * len(hands))(), ctypes.c_uint64()
    library = pokerfast._load()
    if library.pf_equity(ranges, len(hands), b"", b"", 0, stderr, 1, 0, shares, trials):
        raise RuntimeError(f"pokerfast could not sample {hands}")
    return shares[0], trials.value


def peer_exact(hands: Sequence[str], board: str = "") -> list[float]:
    return pokerfast.equity(hands, board, exact=True, threads=1)


def peer_evaluate(cards: bytes, hands: int) -> NDArray[np.uint16]:
    strengths = np.empty(hands, np.uint16)
    out = strengths.ctypes.data_as(ctypes.POINTER(ctypes.c_uint16))
    pokerfast._load().pf_evaluate(cards, hands, 7, out)
    return strengths


@cache
def yardstick() -> float:
    """The seconds that pokerfast takes for exact AsAh against a random hand."""
    return best_seconds(lambda: peer_exact(["AsAh", "random"]), rounds=2)[0]


def spiel_hands(count: int) -> Callable[[], None]:
    """A job: this many hands of four-seat limit hold'em between open-spiel's random bots."""
    import pyspiel

    game = pyspiel.load_game(
        "universal_poker(betting=limit,numPlayers=4,numRounds=4,blind=1 2 0 0,raiseSize=2 2 4 4,"
        "firstPlayer=3 1 1 1,maxRaises=3 4 4 4,numSuits=4,numRanks=13,numHoleCards=2,"
        "numBoardCards=0 3 1 1)"
    )
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]

    def play() -> None:
        for seed in range(count):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)

    return play


def against_spiel(work: str, job: Callable[[], object], hands: float, target: float) -> Row:
    """The hands a second of a job that plays this many, beside open-spiel's."""
    ours, peer = best_seconds(job, spiel_hands(10_000), rounds=4)
    return rate_row(work, hands / ours, 10_000 / peer, target)
