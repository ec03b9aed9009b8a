"""The search for a Bar Limit table at which everyone plays to win."""

from collections.abc import Mapping

from oddslib.drinking.playing.plays import QUITTER, Play, Styles, playing
from oddslib.drinking.playing.seat_search import SeatSearch, Tuner, generations_for
from oddslib.drinking.playing.trials import PlayTrial
from oddslib.drinking.searches import Search
from oddslib.drinking.setups import BarSetup

_ROUNDS = 5
# A gain this small is within the noise of the search.
_SETTLED = 0.005

# A play for each seat that is searched.
Profile = Mapping[int, Play]


class TableSearch:
    """Rounds of best responses, each followed by self-play, which damps their overshoot.

    Such rounds can go in circles, so the answer is the table that a response gained least from.
    """

    def __init__(self, setup: BarSetup, styles: Styles, seed: int) -> None:
        self._setup, self._styles, self._seed = setup, styles, seed
        # Where people differ only in their play, they share one and the first stands for them.
        alike = self._seated({0: QUITTER}).seats_are_alike
        self.seats = range(1 if alike else len(setup.drinkers))

    def _seated(self, profile: Profile) -> BarSetup:
        drinkers = dict(enumerate(self._setup.drinkers))
        for seat, drinker in drinkers.items():
            play = profile.get(seat, profile[0])
            if seat not in profile and play.get("pick_on") is not None:
                play = {**play, "pick_on": (play["pick_on"] + seat) % len(drinkers)}
            drinkers[seat] = playing(drinker, play)
        return self._setup.with_drinkers(drinkers)

    def _searches(self, profile: Profile) -> list[SeatSearch]:
        """Each seat's, against the others' plays in the profile, or else as they were given."""
        table = self._seated(profile) if profile else self._setup
        return [SeatSearch(table, seat, self._styles, self._seed + seat) for seat in self.seats]

    def settled(self, games: int) -> Search[Profile]:
        """`games` is for each seat that is searched."""
        profile: dict[int, Play] = {}
        for seat, search in enumerate(self._searches({})):
            profile[seat] = yield from search.winner(search.family.starts(), games // 30)
        tried: list[tuple[float, Profile]] = []
        each = games // _ROUNDS
        for number in range(_ROUNDS):
            responses, gains = {}, []
            for seat, search in enumerate(self._searches(profile)):
                earlier = [profile[seat], *(old[seat] for _, old in tried)]
                responses[seat] = yield from search.best(each * 6 // 10, earlier)
                scores = yield from search.scores([profile[seat], responses[seat]], each // 10)
                gains.append(scores.gains[1] / scores.games[1])
            tried.append((max(gains), profile))
            if max(gains) < _SETTLED or number == _ROUNDS - 1:
                break
            profile = yield from self._self_play(responses, each * 3 // 10)
        return min(tried, key=lambda pair: pair[0])[1]

    def _self_play(self, profile: Profile, games: int) -> Search[dict[int, Play]]:
        """Tune every seat at once, each against where the others have got to."""
        tuners = {each.seat: Tuner(each, profile[each.seat]) for each in self._searches(profile)}
        generations = generations_for(games)
        for _ in range(generations):
            for search in self._searches({seat: tuner.centre for seat, tuner in tuners.items()}):
                yield from tuners[search.seat].generation(search, games // generations)
        return {seat: tuner.centre for seat, tuner in tuners.items()}

    def responses(self, profile: Profile, games: int) -> Search[list[PlayTrial]]:
        """For each seat, the profile's table beside what a fresh search finds against it."""
        trials = []
        for seat, search in enumerate(self._searches(profile)):
            response = yield from search.best(games, [profile[seat]])
            trials.append(PlayTrial([search.setup, search.seated(response)], [seat]))
        return trials
