"""All-in results, reviews and bankrolls."""

import math
from itertools import combinations, takewhile

import numpy as np
import pandas as pd
import pytest
from numpy.random import default_rng
from site_hands import ALL_IN, BOARD, GG, SEATS, STARS, hand, replayed
from site_writer import NAMES, played_hands, site_text

import oddslib as ol
from oddslib.analysis.declaration import ANALYSES
from oddslib.cli import main
from oddslib.describing.findings import findings_of
from oddslib.describing.result import Result
from oddslib.histories import reviewing, tracking
from oddslib.histories.ruin import Future
from oddslib.montecarlo.executor import Executor

TABLE = ["loose", "maniac", "caller", "tight"]


def test_all_in_net_is_exact_pot_by_pot(tmp_path):
    holes = {"Bo": "QhJh", "Cy": "9s9c", "Ada": "AsAd"}
    play = f"""Ada: calls $1\nBo: calls $0.50\nCy: checks\n*** FLOP *** [2h 7h 9d]
Bo: bets $19 and is all-in\nCy: raises $40 to $59 and is all-in\nAda: calls $59
*** TURN *** [2h 7h 9d] [3s]\n*** RIVER *** [2h 7h 9d 3s] [4h]
{"".join(f"{name}: shows [{cards}]{chr(10)}" for name, cards in holes.items())}
Cy collected $80 from side pot\nBo collected $57 from main pot"""
    seats = SEATS.replace("Bo ($100", "Bo ($20").replace("Cy ($100", "Cy ($60")
    text = hand(play, "$140 Main pot $57. Side pot $80. | Rake $3", seats=seats)
    rows = replayed(tmp_path, text)

    seen = "2h7h9d" + "".join(holes.values())
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs" if rank + suit not in seen]
    won = []
    for runout in combinations(deck, 2):
        values = [ol.evaluate(held + "2h7h9d" + "".join(runout)) for held in holes.values()]
        main = np.array([value == max(values) for value in values])
        side = np.array([False, *(value == max(values[1:]) for value in values[1:])])
        won.append(57 * main / main.sum() + 80 * side / side.sum())
    assert rows["net"].tolist() == [37, 20, -60]
    assert rows["all_in_net"].tolist() == pytest.approx(np.mean(won, axis=0) - [20, 60, 60])
    assert set(rows["all_in"]) == {"flop"}


def test_an_all_in_with_unknown_cards_is_not_adjusted_and_says_so(tmp_path):
    play = (
        f"{ALL_IN.replace('shows [Ks Kd]', 'mucks hand')}\n{BOARD}\nAda collected $200.50 from pot"
    )
    rows = replayed(tmp_path, hand(play, "$200.50 | Rake $0"), equity=True, precision=0.05)
    assert rows["all_in_net"].equals(rows["net"])
    assert "not adjusted" in rows["note"][0]
    assert "leave out the share of 2 unknown hands" in rows["note"][0]


def test_all_in_luck_averages_zero():
    rows = ol.simulate(["maniac", "random", "caller"], stack=8, hands=400, seed=1)
    luck = (rows["net"] - rows["all_in_net"]).groupby(rows["player"])
    assert (rows["all_in"] != "").mean() > 0.3
    assert (luck.mean().abs() < 3.5 * luck.sem()).all()
    assert (rows["all_in_net"].groupby(rows["hand_id"]).sum().abs() < 1e-9).all()


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    hands = list(played_hands(300, ol.Rules(blinds=10), TABLE, stacks=[400, 900, 1000, 1500]))
    path = tmp_path_factory.mktemp("session") / "hands.txt"
    # GGPoker lists the newest hand first.
    texts = [site_text(each, n, "GGPoker", rake=0.05)[0] for n, each in enumerate(hands)]
    path.write_text("".join(reversed(texts)))
    return path, hands


def plain_counts(played, seat):
    """Each figure's (times, chances) in one hand, straight from its definition."""
    before = [(who, kind) for street, who, kind, _ in played.actions if street == "preflop"]
    own = [kind for who, kind in before if who == seat]
    later = [k for street, who, k, _ in played.actions if street != "preflop" and who == seat]
    raises = np.cumsum([0] + [kind == "raise" for _, kind in before])
    facing = [
        kind for (who, kind), n in zip(before, raises, strict=False) if who == seat and n == 1
    ]
    saw_flop = bool(played.board) and "fold" not in own
    shows, bets = seat in dict(played.showdown), later.count("bet") + later.count("raise")
    raisers = [who for who, kind in before if kind == "raise"]
    facing_two = [k for (who, k), n in zip(before, raises, strict=False) if who == seat and n == 2]
    first_in = next((w for w, k in before if k != "fold" or w == seat), None) == seat
    steals = first_in and seat != 1
    streets = [
        [(who, kind) for street, who, kind, _ in played.actions if street == name]
        for name in ("flop", "turn", "river")
    ]
    raiser = raisers[-1] if raisers else None
    flop, turn, _ = (
        [each for each in s if each[1] != "check" or each[0] == raiser] for s in streets
    )
    c_bet = flop[:1] == [(raiser, "bet")]
    replies = list(takewhile(lambda each: each[1] != "raise", flop[1:]))
    faced = [kind for who, kind in flop[1 : len(replies) + 2] if who == seat and c_bet]
    barrel = (
        c_bet and len(replies) == len(flop) - 1 and [w for w, _ in turn[:1]] == [seat] == [raiser]
    )
    mine = [[kind for who, kind in street if who == seat] for street in streets]
    after_check = [kinds[1] for kinds in mine if len(kinds) > 1 and kinds[0] == "check"]
    return {
        "steal": (steals and own[0] == "raise", steals),
        "four_bet": ("raise" in facing_two, bool(facing_two)),
        "c_bet": (c_bet and raiser == seat, [w for w, _ in flop[:1]] == [seat] == [raiser]),
        "fold_to_c_bet": ("fold" in faced, bool(faced)),
        "second_barrel": (barrel and turn[0][1] == "bet", barrel),
        "check_raise": (after_check.count("raise"), len(after_check)),
        "vpip": (bool({"call", "raise"} & {*own}), bool(own)),
        "pfr": ("raise" in own, bool(own)),
        "three_bet": ("raise" in facing, bool(facing)),
        "aggression_factor": (bets, later.count("call")),
        "aggression_frequency": (bets, len(later) - later.count("check")),
        "went_to_showdown": (shows, saw_flop),
        "won_at_showdown": (shows and played._stepper.won[seat] > 0, shows),
    }


def test_a_review_agrees_with_plain_counting(session):
    path, hands = session
    review, rows = ol.review(path).set_index("player"), ol.replay(path)
    assert review.index[0] == "Ada"
    for seat, name in enumerate(NAMES[:4]):
        found, own = review.loc[name], rows[rows["player"] == name]
        counts = [plain_counts(each, seat) for each in hands]
        for figure in counts[0].keys() - {
            "four_bet",
            "check_raise",
            "steal",
            "c_bet",
            "second_barrel",
        }:
            times, chances = np.sum([each[figure] for each in counts], axis=0)
            assert found[figure] == pytest.approx(times / chances)
            assert found[f"{figure}_ci_low"] <= found[figure] <= found[f"{figure}_ci_high"]
        won, expected = own["net"] * 1000, own["all_in_net"] * 1000
        assert found["bb_per_100"] == pytest.approx(won.mean())
        assert found["all_in_bb_per_100"] == pytest.approx(expected.mean())
        assert found["std_dev"] == pytest.approx(won.std() / 10)
        assert found["stderr"] == pytest.approx(max(won.sem(), (40, 90, 100, 100)[seat] / 3))
        assert found[["net", "rake"]].tolist() == pytest.approx(own[["net", "rake"]].sum().tolist())


def test_every_figure_agrees_with_plain_counting_where_anyone_may_raise(tmp_path):
    rules, table = ol.Rules(blinds=2, limit="pot"), ["loose", "random", "maniac", "loose"]
    hands = list(played_hands(400, rules, table, stacks=[10**11] * 4))
    (tmp_path / "a.txt").write_text("".join(site_text(h, n)[0] for n, h in enumerate(hands)))
    review = ol.review(tmp_path).set_index("player")
    for seat, name in enumerate(NAMES[:4]):
        counts = [plain_counts(each, seat) for each in hands]
        for figure in counts[0]:
            times, chances = np.sum([each[figure] for each in counts], axis=0)
            expected = times / chances if chances else np.nan
            assert review.loc[name, figure] == pytest.approx(expected, nan_ok=True), figure
    assert (review[[*counts[0]]].max() > 0).all()


@pytest.mark.parametrize(
    ("by", "first"),
    [
        ("position", "SB"),
        ("stakes", "NL 0.05/0.10"),
        ("day", "2024-03-01"),
        ("hand", "AA"),
        ("pot_type", "limped"),
    ],
)
def test_a_breakdown_is_the_heros_and_adds_up(session, by, first):
    whole, parts = ol.review(session[0], "Ada"), ol.review(session[0], by=by)
    assert set(parts["player"]) == {"Ada"}
    assert parts[by][0] == first
    assert parts["hands"].sum() == 300
    assert parts["net"].sum() == pytest.approx(whole["net"][0])


@pytest.mark.parametrize("kind", ["review", "replay"])
def test_a_run_resumes_inside_a_file(session, kind):
    class Checkpoints:
        steps, saved = 0, ()

        def load(self, name):
            return dict(self.saved)

        def offer(self, name, state):
            self.saved = {key: array.copy() for key, array in state.items()}
            self.steps += 1
            if self.steps == 4:
                raise KeyboardInterrupt

    # The second file holds the same hands, which must still be known as copies.
    paths = [session[0], session[0].with_name("copy.dat")]
    paths[1].write_bytes(paths[0].read_bytes())
    job, saved = ANALYSES[kind].job(paths), Checkpoints()
    with pytest.raises(KeyboardInterrupt):
        job.answer(Executor(job.run, saved))
    resumed, whole = job.answer(Executor(job.run, saved)), job.run_here()
    pd.testing.assert_frame_equal(resumed.frame(), whole.frame())
    assert resumed.attrs == whole.attrs
    assert whole.attrs["duplicates"] == 300


def test_the_graph_is_in_order_of_time(session):
    rows = ol.replay(session[0]).query("player == 'Ada'").sort_values("time")
    drawn = ol.plot(ol.review(session[0])).lines[0].get_ydata()
    assert drawn[1:] == pytest.approx((rows["net"].cumsum() * 10).tolist(), abs=0.02)


def test_rows_that_have_no_graph_are_drawn_as_intervals(session):
    others = ol.review(session[0]).query("player != 'Ada'")
    assert "per 100 hands" in ol.plot(others).get_xlabel()
    with pytest.raises(ol.InputError, match="a review of this player"):
        ol.plot(others, kind="graph")


def test_currencies_and_tournament_chips_are_never_added(tmp_path):
    euros = hand(heading=STARS.replace("#1", "#2").replace("USD", "EUR")).replace("$", "€")
    chips = hand(heading=STARS.replace("#1:", "#3: Tournament #9,")).replace("$", "")
    (tmp_path / "a.txt").write_bytes((hand() + euros + chips).encode())
    for by in ("player", "position", "stakes", "day", "hand"):
        review = ol.review(tmp_path, "Cy", by=by)
        assert sorted(review["currency"]) == ["EUR", "USD", "tournament chips"]
        assert set(review["net"]) == {0.5}


def test_a_few_folds_do_not_make_a_loser_and_aliases_are_pooled(tmp_path):
    texts = (hand(heading=GG.replace("HD1", f"RC{n}")).replace("Cy", f"{n:08x}") for n in range(20))
    (tmp_path / "a.txt").write_text("".join(texts))
    review = ol.review(tmp_path).set_index("player")
    assert review["hands"].to_dict() == {"(anonymous)": 20, "Ada": 20, "Bo": 20}
    assert review.loc["Bo", ["bb_per_100", "verdict"]].tolist() == [-50, "unclear"]
    pool = ol.review(tmp_path, "(anonymous)", by="position")
    assert pool[["position", "hands"]].to_numpy().tolist() == [["BB", 20]]
    assert ol.review(tmp_path, "(all players)")["hands"].tolist() == [60]
    with pytest.raises(ol.InputError, match="Did you mean 'Ada'"):
        ol.review(tmp_path, "ada")


@pytest.mark.parametrize(
    ("table", "stack", "limit"),
    [
        (["tight", "maniac"], 500, "no"),
        (["tight", "maniac"], 2000, "no"),
        (["tight", "tight", "loose", "maniac", "caller"], 100, "no"),
        (["tight", "maniac", "caller", "maniac"], 100, "fixed"),
    ],
)
def test_win_rates_cover_at_any_depth(tmp_path, monkeypatch, table, stack, limit):
    """Sessions are drawn from a pool of played hands, whose own win rate is then the true one."""
    batches = []

    def kept(seats):
        batches.append(seats)
        return tracking.batch_sums(seats)

    monkeypatch.setattr(reviewing, "batch_sums", kept)
    out, rules = tmp_path / "pool.phhs", ol.Rules(limit=limit)
    ol.simulate(table, rules, stack=stack, hands=1200, out=out, seed=1)
    name = next(name for name in ol.review(out)["player"] if name.startswith("tight"))
    batches.clear()
    truth = ol.review(out, name)["bb_per_100"][0]
    pool, rng, sessions = [*map(np.concatenate, zip(*batches, strict=True))], default_rng(0), 600
    for hands in (10, 30, 100, 400):
        drawn, order = rng.integers(1200, size=sessions * hands), np.arange(sessions * hands)
        seats = tracking.Seats(order, order % sessions, *(column[drawn] for column in pool[2:]))
        rate = tracking.estimates(tracking.batch_sums(seats)[1])["bb_per_100"]
        assert ((rate.low <= truth) & (truth <= rate.high)).mean() > 0.93
    # With enough hands, the interval is little wider than the spread of the sessions calls for.
    assert np.mean(rate.high - rate.low) < 1.6 * 3.92 * rate.value.std()


@pytest.mark.parametrize(("hands", "seats_in_hand"), [(40, 1), (600, 1), (100, 4)])
def test_review_intervals_cover(hands, seats_in_hand):
    """Results are mostly small, with a rare stack won. Seats of one hand are alike."""
    rng, rows = np.random.default_rng(hands), 300
    sizes, chances = np.array([0, -1, 3, -20, 100]), np.array([0.55, 0.3, 0.12, 0.022, 0.008])
    won = rng.choice(sizes, rows * hands, p=chances).repeat(seats_in_hand).astype(float)
    counts = np.zeros((len(won), len(tracking.COUNTS)), np.uint8)
    actions = rng.integers(0, 4, len(won) // seats_in_hand)
    bets = actions * (rng.random(len(actions)) < 0.6)
    counts[:, tracking.COUNTS.index("bets")] = bets.repeat(seats_in_hand)
    counts[:, tracking.COUNTS.index("calls")] = (actions - bets).repeat(seats_in_hand)
    hand_of, ones = np.arange(len(won)) // seats_in_hand, np.ones(len(won))
    seats = tracking.Seats(
        hand_of, hand_of % rows, counts, ones, won, won, 0 * ones, won > 0, won > 50, 100 * ones
    )
    found = tracking.estimates(tracking.batch_sums(seats)[1])
    truths = {"bb_per_100": 100 * sizes @ chances, "aggression_frequency": 0.6}
    for name, truth in (truths | {"aggression_factor": 1.5}).items():
        assert ((found[name].low <= truth) & (truth <= found[name].high)).mean() > 0.92


def test_ruin_covers_the_formula_and_grows_with_doubt():
    known = ol.bankroll(win_rate=5, std_dev=90, bankrolls=[100, 500, 1500], trials=8000, seed=1)
    assert ((known["risk_of_ruin"] - known["risk_if_rate_known"]).abs() < 3 * known["stderr"]).all()
    assert known["lifetime_risk"].tolist() == pytest.approx(np.exp(-known["bankroll"] / 810))

    doubted = ol.bankroll(
        win_rate=5, std_dev=90, played=20_000, bankrolls=3000, trials=8000, seed=1
    )
    rates = np.linspace(-35, 45, 401)
    weights = np.exp(-0.5 * ((rates - 5) / (90 / math.sqrt(200))) ** 2)
    futures = [Future(rate, 0, 90, 1000, ()) for rate in rates]
    risk = np.average([each.risk_if_rate_known(3000) for each in futures], weights=weights)
    ever = np.average([each.lifetime_risk(3000) for each in futures], weights=weights)
    assert abs(doubted["risk_of_ruin"][0] - risk) < 3 * doubted["stderr"][0]
    assert doubted["lifetime_risk"][0] == pytest.approx(ever, abs=1e-3)
    assert risk > 5 * doubted["risk_if_rate_known"][0]


def test_downswings_match_the_law_of_a_break_even_player():
    """The largest fall of a driftless walk has the law of its largest distance from the start."""
    sizes = np.array([600, 1000, 2000])
    found = ol.bankroll(win_rate=0, std_dev=100, hands=10_000, bankrolls=sizes, trials=8000, seed=2)
    odd = np.arange(1, 40, 2)[:, None]
    terms = (-1) ** (odd // 2) / odd * np.exp(-((odd * math.pi * 1000 / sizes) ** 2) / 8)
    expected = 1 - 4 / math.pi * terms.sum(axis=0)
    assert (abs(found["downswing"] - expected) < 3 * found["downswing_stderr"]).all()
    assert found["median_downswing"][0] == pytest.approx(1149, rel=0.02)


def test_a_bankroll_is_of_cash_and_reads_the_csv_of_any_player(session, tmp_path, capsys):
    quick, names = {"trials": 200, "hands": 1000, "seed": 1}, ["NA", "-=Q=-", "007", "'s"]
    for at, (kind, count) in enumerate([("cash", 40), ("tournament", 90), ("play money", 60)]):
        hands = enumerate(session[1][100 * at :][:count], 100 * at)
        text = "".join(site_text(h, n, cash=kind != "tournament", names=names)[0] for n, h in hands)
        plain = text.replace("$", "").replace(" USD", "")
        (tmp_path / f"{kind}.txt").write_text(plain if kind == "play money" else text)
    assert main(["review", str(tmp_path), "--format", "csv"]) == 0
    written = capsys.readouterr().out
    (tmp_path / "plain.csv").write_text(written)
    (tmp_path / "saved.csv").write_text(written.replace(",", ";").replace(".", ","))
    for name in (None, *names):
        cash = ol.bankroll(tmp_path / "cash.txt", player=name, **quick).attrs["form"]
        assert (cash["player"], cash["currency"]) == (name or "NA", "USD")
        for source in (tmp_path, tmp_path / "plain.csv", tmp_path / "saved.csv"):
            assert ol.bankroll(source, player=name, **quick).attrs["form"] == pytest.approx(cash)
    with pytest.raises(ol.InputError, match="no hands played for cash"):
        ol.bankroll(tmp_path / "tournament.txt")
    chips = ol.bankroll(tmp_path, currency="tournament chips", **quick)
    assert chips.attrs["form"]["currency"] == "tournament chips"


def test_a_bankroll_from_a_review_a_comparison_or_their_files(session, tmp_path):
    quick = {"trials": 200, "hands": 1000, "seed": 1}
    review = ol.review(session[0])
    review.to_csv(tmp_path / "review.csv")
    direct = ol.bankroll(review, player="Bo", threads=1, **quick)
    row = review.set_index("player").loc["Bo"]
    assert direct.attrs["form"]["stderr"] == row["all_in_bb_per_100_stderr"]
    for source in (session[0], tmp_path / "review.csv"):
        pd.testing.assert_frame_equal(ol.bankroll(source, player="Bo", threads=2, **quick), direct)
    compared = ol.compare(["tight", "caller"], hands=500, seed=1)
    assert ol.bankroll(compared, **quick).attrs["form"]["std_dev"] == compared["std_dev"][0]
    for arguments, words in [
        ({"win_rate": 5}, "both win_rate and std_dev"),
        ({"source": review, "win_rate": 5}, "not both"),
        ({"source": review, "player": "Zed"}, "no 'Zed'"),
        ({"source": ol.review(session[0], by="day")}, "several rows"),
        ({"source": pd.DataFrame({"a": [1]})}, "needs the columns"),
    ]:
        with pytest.raises(ol.InputError, match=words):
            ol.bankroll(**arguments)


def test_findings_draw_no_contrast_that_the_table_lacks(tmp_path):
    ol.simulate(["tight", "loose"], hands=30, out=tmp_path / "a.phhs", seed=1)
    pooled = findings_of(Result.read(ol.review(tmp_path, by="pot_type")))
    assert pooled[0] == "In all, the players together made +0 big blinds."
    risks = ol.bankroll(win_rate=5, std_dev=90, hands=100, trials=50, seed=1)
    safe = findings_of(Result.read(risks))
    assert safe[0].startswith("A bankroll of 10,000 big blinds has a risk of ruin of about 0%")
