"""The practice session that the terminal and the notebook both show."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Annotated, Any

from oddslib._ext.engine.games import STREETS
from oddslib.coaching.feedback import Advice, Verdict, outcome, summary
from oddslib.coaching.moves import allowed, menu, offered_amounts, read_move
from oddslib.coaching.saving import HandsFile
from oddslib.coaching.screens import hint_text, screen_text, table_seen, table_widget
from oddslib.decisions.losses import Weighing
from oddslib.decisions.spots import Spot, spot_in
from oddslib.engine.amounts import as_typed
from oddslib.engine.rules import (
    Rules,
    RulesLike,
    Stack,
    checked_seats,
    chips_for,
    read_rules,
    setup_for,
)
from oddslib.errors import InputError, PathLike, is_list, quoted, whole_number
from oddslib.histories.simulations import MAX_HANDS
from oddslib.histories.writing import phh_text
from oddslib.montecarlo.chunks import kernel_seed
from oddslib.montecarlo.options import Seed, checked_seed
from oddslib.options import Option, documented
from oddslib.strategies.bots import Bot
from oddslib.strategies.pace import is_slow
from oddslib.strategies.registry import StrategyLike, label, numbered
from oddslib.strategies.seating import (
    STRATEGY_FORMS,
    Entry,
    check_entries,
    read_entries,
    seat_players,
)
from oddslib.table.hands import Hand

if TYPE_CHECKING:
    import pandas as pd

YOU = "You"
HELP = (
    "Type an action such as fold, check, call, bet 50%, raise 6, all-in or discard 7h. Type hint "
    "to see the values, best to take the best action, or quit."
)
QUIT = ("quit", "q", "exit")
_USUAL_PLAYERS = 4
_DECISION_COLUMNS = ["hand", "street", "cards", "board", "line", "pot", *Verdict._fields]


@documented
def practice(
    rules: RulesLike = None,
    *,
    players: Annotated[
        int | None,
        Option(
            "How many sit at the table, you included. Default: 4, or as many as are named.", float
        ),
    ] = None,
    strategies: Annotated[
        StrategyLike | Sequence[StrategyLike],
        Option(
            f"How the others play. One for all, or one each from your left: {STRATEGY_FORMS}.",
            many=True,
            or_one=True,
        ),
    ] = "typical",
    stack: Stack = 100,
    hands: Annotated[
        int | None, Option("How many hands to play. Default: until you quit.", float)
    ] = None,
    out: Annotated[
        PathLike | None,
        Option(
            "A .phhs file that gets each hand as it ends. A file that is there already is kept as "
            "a backup.",
            files="written",
        ),
    ] = None,
    seed: Seed = None,
) -> "Session":
    """Play against any strategy, and see what each of your decisions cost.

    In a notebook the session shows itself as a table to click on. See docs/practice.md.

    Returns
    -------
    Session
        Its `send` takes what you would type in `oddslib play`, and returns the answer. `decisions`
        is a DataFrame of your decisions so far, and `save` writes the finished hands for `review`
        and `mistakes`.

    Examples
    --------
    >>> session = practice(players=2, strategies="caller", seed=1)
    >>> print(session.send("fold"))
    Fold was a mistake that cost ...
    >>> session.decisions[["hand", "street", "played", "verdict"]].values.tolist()
    [[1, 'preflop', 'fold', 'mistake']]
    """
    table = read_rules(rules)
    named = list(strategies) if is_list(strategies) else [strategies]  # type: ignore[arg-type]
    usual = _USUAL_PLAYERS if len(named) == 1 else len(named) + 1
    seats = checked_seats(table, usual if players is None else players)
    if len(named) not in (1, seats - 1):
        raise InputError(
            f"Give one strategy, or one for each of the {seats - 1} others, not {len(named)}.",
            argument="strategies",
        )
    others = read_entries(named * (seats - 1) if len(named) == 1 else named)
    check_entries(others, table.game, table.limit)
    chips, setup = chips_for(stack, table), setup_for(table, seats)
    if chips <= max(setup.blinds) + max(setup.antes):
        raise InputError(
            f"A stack of {quoted(stack)} big blinds is all-in on the forced bets. Give more.",
            argument="stack",
        )
    most = None if hands is None else whole_number("hands", hands, 1, MAX_HANDS)
    file = None if out is None else HandsFile(out, most)
    return Session(table, others, as_typed(chips, table._scale), most, file, checked_seed(seed))


class _Turn:
    """One decision. Its values are worked out while the player thinks."""

    def __init__(
        self, hand: Hand, seat: int, entries: Sequence[Entry], seed: int, pool: ThreadPoolExecutor
    ) -> None:
        self.spot, self.view = spot_in(hand, seat), hand.view(seat)
        self._entries, self._seed = entries, seed
        self._amounts = offered_amounts(self.spot, self.view)
        self.advice = pool.submit(self._advice, None)

    def _advice(self, also: int | None) -> Advice:
        return Advice(Weighing(self.spot, self._entries, self._seed, also, self._amounts))

    def verdict(self, code: int) -> Verdict:
        try:
            advice = self.advice.result()
            return (advice if code in advice.weighing.codes else self._advice(code)).verdict(code)
        except InputError as error:
            return Verdict.unknown(self.spot, code, error)


class Session:
    """Hands of practice, which `practice` starts. All that it gives out, the player may see."""

    def __init__(
        self,
        rules: Rules,
        others: Sequence[Entry],
        stack: float,
        most: int | None,
        file: HandsFile | None,
        seed: int,
    ) -> None:
        self.seed, self._rules, self._most, self._file = seed, rules, most, file
        entries = [*others, Bot("typical")]
        names = [*numbered([YOU, *map(label, others)])[1:], YOU]
        # A seat that solves as it plays would take minutes to play against on many deals.
        read_as = [entries[-1] if is_slow([entry]) else entry for entry in entries]
        # From the button's left. The player has the first button.
        self._seats = deque(zip(names, read_as, seat_players(entries, rules.game)[0], strict=True))
        self._stacks, self._pool = [stack] * len(entries), ThreadPoolExecutor(1)
        self._finished: list[str] = []
        self._verdicts: list[tuple[int, Spot, Verdict]] = []
        self._turn: _Turn | None = None
        self._hint: dict[str, Any] | None = None
        self._number, self._net, self._has_quit = 0, 0.0, False
        self._deal()

    @property
    def is_over(self) -> bool:
        """Whether the player has quit, or has played the last hand."""
        return self._has_quit or len(self._finished) == self._most

    @property
    def decisions(self) -> "pd.DataFrame":
        """One row for each of the player's decisions, with what it cost."""
        import pandas as pd

        rows = [[hand, *spot.described().values(), *each] for hand, spot, each in self._verdicts]
        return pd.DataFrame(rows, columns=_DECISION_COLUMNS)

    def send(self, text: str) -> str:
        """Take an action, "hint", "best", "next", "help" or "quit", and return the answer.

        Text that cannot be played raises `InputError`, and changes nothing.
        """
        if not isinstance(text, str):
            raise InputError(f"Give an action as text, such as 'raise 6', not {quoted(text)}.")
        word = text.strip().lower()
        if word in ("help", "?"):
            return HELP
        if word in QUIT:
            self._has_quit, self._turn, self._hint = True, None, None
            self._write()
            return self._summary()
        if self.is_over:
            raise InputError("The session is over, so start another to play on.")
        if self._turn is None:
            if word != "next":
                raise InputError("The hand is over, and 'next' deals another.")
            self._seats.rotate(-1)
            self._deal()
            return ""
        if word in ("hint", "h"):
            self._hint = self._turn.advice.result().hint()
            return hint_text(self._hint)
        move = self._turn.advice.result().best if word == "best" else text.strip()
        return self._play(self._turn, read_move(move, self._turn.spot, self._turn.view))

    def save(self, path: PathLike) -> None:
        """Write the finished hands to a .phhs file, and each later one as it ends."""
        file = HandsFile(path, self._most)
        if self._file is None or self._file.path != file.path:
            self._file = file
        self._file.hands = 0
        self._write()

    def _deal(self) -> None:
        self._number += 1
        self._names, self._read_as, self._players = zip(*self._seats, strict=True)
        self._seat = -self._number % len(self._seats)
        self._hand = Hand(self._stacks, self._rules, seed=kernel_seed(self.seed, self._number, 0))
        self._play_on()

    def _play(self, turn: _Turn, code: int) -> str:
        verdict, stepper = turn.verdict(code), self._hand._stepper
        self._verdicts.append((self._number, turn.spot, verdict))
        (stepper.act if turn.spot.terms else stepper.discard)(code)
        self._play_on()
        return verdict.comment

    def _play_on(self) -> None:
        """Up to the player's turn, or the end of the hand."""
        hand, seat = self._hand, self._seat
        self._turn, self._hint = None, None
        try:
            while not hand.is_over and seat not in (hand.to_act, hand.to_discard):
                hand._stepper.step(self._players)
        except BaseException:
            # The hand cannot go on without the strategy that failed.
            self._has_quit = True
            raise
        if hand.is_over:
            self._finished.append(phh_text(hand, self._number, self._names, seat))
            self._net = round(self._net + self._gain, 2)
            self._write()
        else:
            self._turn = _Turn(hand, seat, self._read_as, self.seed, self._pool)

    @property
    def _gain(self) -> float:
        return round(self._hand.stacks[self._seat] - self._stacks[self._seat], 2)

    def _write(self) -> None:
        if self._file and self._file.hands < len(self._finished):
            self._file.write(self._finished)

    def _summary(self) -> str:
        text = summary(len(self._finished), self._net, [each for *_, each in self._verdicts])
        if self._file and self._file.hands:
            text += f" {self._file.note}"
        return text

    def _screen(self) -> dict[str, Any]:
        """All that a front end is told, as JSON."""
        turn, hand = self._turn, self._hand
        ending = f"You {outcome(self._gain)}." if hand.is_over else ""
        title = f"Hand {self._number:,}" + (f" of {self._most:,}" if self._most else "")
        return table_seen(hand, self._seat, self._names, title) | {
            "step": self._number + len(self._verdicts),
            "verdicts": [
                [STREETS[spot.street], each.verdict, each.comment]
                for number, spot, each in self._verdicts
                if number == self._number
            ],
            "prompt": f"You may {allowed(turn.view)}." if turn else ending,
            "menu": menu(turn.spot, turn.view) if turn else [],
            "hint": self._hint,
            "summary": self._summary() if self._finished else "",
            "is_over": self.is_over,
            "file": self._file.name if self._file else "",
        }

    def __repr__(self) -> str:
        return screen_text(self._screen())

    def _repr_mimebundle_(self, **options: Any) -> Any:
        try:
            return table_widget(self)._repr_mimebundle_(**options)
        except InputError as error:
            return {"text/plain": f"{self}\n{error}"}
