"""The search for a Bar Limit table at which everyone plays to win."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from oddslib.drinking.playing.plays import Family, Play, playing
from oddslib.drinking.playing.seat_search import SeatSearch, Tuner, generations_for
from oddslib.drinking.playing.trials import Scores
from oddslib.drinking.searches import Search
from oddslib.drinking.setups import BarSetup
from oddslib.strategies.registry import StrategyLike

_ROUNDS = 5
# A gain this small is within the noise of the search.
_SETTLED = 0.005

# A play for each seat that is searched.
Profile = Mapping[int, Play]


@dataclass(frozen=True)
class TableSearch:
    """Rounds of best responses, each followed by self-play, which damps their overshoot.

    Such rounds can go in circles, so the answer is the table that a response gained least from.
    """

    setup: BarSetup
    styles: tuple[StrategyLike, ...] | None
    seed: int

    @cached_property
    def seats(self) -> list[int]:
        """Where all the players are alike, they share one play and the first stands for them."""
        setup = self.setup
        traits = [
            (setup.stacks[seat], setup.tolerances[seat], each.bet_mistakes, setup.beers.abv[seat])
            for seat, each in enumerate(setup.drinkers)
        ]
        drunk = {each.drunk for each in setup.drinkers}
        alike = traits == traits[:1] * len(traits) and len(drunk) == 1 and setup.button is None
        return [0] if alike else list(range(len(traits)))

    def seated(self, profile: Profile) -> BarSetup:
        drinkers = []
        for seat, drinker in enumerate(self.setup.drinkers):
            play = profile.get(seat, profile[0])
            if seat not in profile and play.get("pick_on") is not None:
                play = {**play, "pick_on": (play["pick_on"] + seat) % len(self.setup.drinkers)}
            drinkers.append(playing(drinker, play))
        return self.setup.changed(drinkers=drinkers)

    def _search(self, table: BarSetup, seat: int) -> SeatSearch:
        return SeatSearch(table, seat, Family.of(table, seat, self.styles), self.seed + seat)

    def settled(self, games: int) -> Search[Profile]:
        """`games` is for each seat that is searched."""
        profile: dict[int, Play] = {}
        for seat in self.seats:
            search = self._search(self.setup, seat)
            profile[seat] = yield from search.winner(search.family.starts(), games // 30)
        tried: list[tuple[float, Profile]] = []
        each = games // _ROUNDS
        for number in range(_ROUNDS):
            table, responses, gains = self.seated(profile), {}, []
            for seat in self.seats:
                search = self._search(table, seat)
                earlier = [profile[seat], *(old[seat] for _, old in tried)]
                responses[seat] = yield from search.best(each * 6 // 10, earlier)
                pair = [profile[seat], responses[seat]]
                scores = Scores(*(yield from search.scores(pair, each // 10)))
                gains.append((scores.wins[1] - scores.wins[0]) / scores.games[0])
            tried.append((max(gains), profile))
            if max(gains) < _SETTLED or number == _ROUNDS - 1:
                break
            profile = yield from self._self_play(responses, each * 3 // 10)
        return min(tried, key=lambda pair: pair[0])[1]

    def _self_play(self, profile: Profile, games: int) -> Search[dict[int, Play]]:
        """Tune every seat at once, each against where the others have got to."""
        tuners = {
            seat: Tuner(Family.of(self.setup, seat, self.styles), profile[seat], self.seed + seat)
            for seat in self.seats
        }
        generations = generations_for(games)
        for _ in range(generations):
            table = self.seated({seat: tuner.centre for seat, tuner in tuners.items()})
            for seat, tuner in tuners.items():
                yield from self._search(table, seat).generation(tuner, games // generations)
        return {seat: tuner.centre for seat, tuner in tuners.items()}

    def responses(self, profile: Profile, games: int) -> Search[Profile]:
        """What a fresh search finds for each seat, if the others keep to the profile."""
        table, found = self.seated(profile), {}
        for seat in self.seats:
            found[seat] = yield from self._search(table, seat).best(games, [profile[seat]])
        return found
