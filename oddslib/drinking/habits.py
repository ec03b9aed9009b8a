"""A user's own assigning, declining and withdrawing in Bar Limit."""

import copy
import numbers
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from oddslib._ext.drinking.drinkers import NO_TOLERANCE
from oddslib.errors import InputError, is_list, quoted, switch
from oddslib.user_code import load_named


@dataclass(frozen=True, kw_only=True)
class BarView:
    """What a Bar Limit player knows between hands. Seats keep their numbers, from 0, all game.

    Attributes
    ----------
    seat, hand, button
        This player's seat, the number of the hand just played, and the seat that had the button.
    stacks, drunk, playing
        Tuples by seat: shots held, shots drunk so far, and who is still in the game.
    carried
        Shots waiting for the next pot.
    tolerance
        This player's own, or None. The others' are secret.
    winnings
        When assigning: the shots just won, less the winner's shot.
    offer, assigner
        When asked whether to decline: the shots on offer, and the seat that offers them.

    Examples
    --------
    >>> import oddslib as ol
    >>> def pick_on_the_shortest(view):
    ...     return {min(view.opponents, key=lambda seat: view.stacks[seat]): view.assignable}
    >>> table = [ol.Drinker(assign=pick_on_the_shortest), ol.Drinker(assign_share=0)]
    >>> (ol.expected_shots(table, beers=1, games=50, seed=1)["assigned_shots"] > 0).tolist()
    [False, True]
    """

    seat: int
    hand: int
    button: int
    stacks: tuple[int, ...]
    drunk: tuple[int, ...]
    playing: tuple[bool, ...]
    carried: int
    tolerance: int | None
    winnings: int
    offer: int
    assigner: int | None
    _seed: int = field(repr=False)

    @property
    def assignable(self) -> int:
        """The most shots that this player may assign now."""
        return min(self.winnings, self.stacks[self.seat] - 1)

    @property
    def opponents(self) -> tuple[int, ...]:
        """The other seats that are still in the game, from this one's left."""
        around = [*range(self.seat + 1, len(self.stacks)), *range(self.seat)]
        return tuple(seat for seat in around if self.playing[seat])

    def random(self) -> float:
        """A number from 0 to 1 that follows the run's seed."""
        return self._generator()

    @cached_property
    def _generator(self) -> Callable[[], float]:
        return random.Random(self._seed).random


Habit: TypeAlias = Callable[[BarView], Any] | str | None
HABITS = ("assign", "decline", "withdraw")


def has_habits(drinker: object) -> bool:
    return any(getattr(drinker, name) for name in HABITS)


def read_habit(name: str, given: Habit) -> Callable[[BarView], Any] | None:
    found = load_named(given) if isinstance(given, str) and ":" in given else given
    if found is not None and not callable(found):
        raise InputError(
            f"{name} must be a function of a BarView, or its name as module:function, not "
            f"{quoted(given)}."
        )
    return found


def guarded_habit(player: str, name: str, given: Habit) -> Callable[..., Any] | None:
    """A habit as the table calls it, with any fault put down to that player and that moment."""
    if (found := read_habit(name, given)) is None:
        return None
    whose = f"The {name} function of {player}"
    try:
        # As with strategies, one with a memory must not carry it from chunk to chunk.
        habit = copy.deepcopy(found)
    except Exception as error:
        raise InputError(f"{whose} cannot be copied: {error}.") from error

    def checked(tolerance: int, **seen: Any) -> Any:
        view = BarView(tolerance=None if tolerance >= NO_TOLERANCE else tolerance, **seen)
        try:
            answer = habit(view)
        except Exception as error:
            raise InputError(
                f"{whose} raised {type(error).__name__}: {error}. It was given {view}."
            ) from error
        try:
            return _shots_by_seat(view, answer) if name == "assign" else switch("It", answer)
        except InputError as error:
            raise InputError(
                f"{whose} returned {quoted(answer)}. {error} It was given {view}."
            ) from None

    return checked


def _shots_by_seat(view: BarView, answer: Any) -> list[int]:
    seats = range(len(view.stacks))
    if is_list(answer) and len(answer) == len(seats):
        answer = dict(enumerate(answer))
    if not isinstance(answer, Mapping | None):
        raise InputError("An assignment is {seat: shots}, a number for every seat, or None.")
    shots = [0] * len(seats)
    for seat, count in (answer or {}).items():
        if not isinstance(seat, numbers.Integral) or seat not in seats:
            raise InputError(f"The seats are 0 to {seats[-1]}.")
        whole = isinstance(count, numbers.Real) and not isinstance(count, bool) and count % 1 == 0
        if not whole or count < 0:
            raise InputError("Shots are assigned in whole numbers, and never taken back.")
        if count and not view.playing[int(seat)]:
            raise InputError(f"Shots go only to players still in the game, and seat {seat} is out.")
        shots[int(seat)] = int(count)
    if sum(shots) > view.winnings:
        raise InputError(f"A winner may assign only the shots just won, here {view.winnings}.")
    if sum(shots) > view.assignable:
        raise InputError("A winner must keep at least one shot in their stack.")
    if view.tolerance and view.drunk[view.seat] + shots[view.seat] > view.tolerance:
        raise InputError("Nobody drinks past their tolerance, even by their own assignment.")
    return shots
