"""Bar Limit tables that tests play one hand at a time."""

import reference

import oddslib as ol
from oddslib._ext.drinking.bar_state import EXITS
from oddslib.drinking.setups import BarSetup

CAUSES = ["round_shots", "winner_shots", "assigned_shots"]
BOARD = "Kd9c7h4s2d"
BEST_FIRST = ["AsAh", "QsQh", "JsJh", "TsTh", "8s8h"]


class Scripted(ol.Strategy):
    """Takes the given actions and then calls. `watch` is shown each view."""

    def __init__(self, *actions, watch=lambda view: None):
        self.actions, self.watch = list(actions), watch

    def act(self, view):
        self.watch(view)
        return self.actions.pop(0) if self.actions else "call"


def caller(stack, **traits):
    return ol.Drinker(
        stack=stack, **{"strategy": "caller", "assign_share": 0, "tolerance": None} | traits
    )


def read_setup(players=None, **table):
    return BarSetup.read(players, table)


def make_table(drinkers, **rules):
    return BarSetup.read(drinkers, rules).table()


def drunk(record):
    return sum(record[cause] for cause in CAUSES)


def still_in(records):
    return {seat for seat, record in enumerate(records) if EXITS[record["exit"]] == "won"}


class Game:
    """The last seat has the button, and seat 0 the best cards unless others are given."""

    def __init__(self, drinkers, holes=BEST_FIRST, **rules):
        self.table = make_table(drinkers, button=len(drinkers) - 1, **rules)
        self.table.start(1)
        self.play(holes)

    def play(self, holes=BEST_FIRST):
        hand = self.table.play_hand([reference.cards(h) for h in holes], reference.cards(BOARD))
        self.records, self.offers = hand["records"], hand["offers"]
        self.put_in = {seat: shots for seat, _, shots, _, _ in hand["hands"]}
        self.won = {seat: shots for seat, _, _, shots, _ in hand["hands"] if shots}
        self.exits = [EXITS[code].replace("won", "in") for code in self["exit"]]

    def __getitem__(self, field):
        return [record[field] for record in self.records]
