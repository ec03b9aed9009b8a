"""Each hand's board, line and kind of pot, and the filters that choose by them."""

from datetime import date, datetime

import pandas as pd
import pytest
from site_writer import played_hands, site_text

import oddslib as ol
from oddslib.cli import main

TABLE = ["loose", "tight", "caller", "tight", "random"]


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    hands = [
        hand
        for seed, (blinds, limit) in enumerate([(10, "no"), (2000, "no"), ((5, 10), "fixed")])
        for hand in played_hands(
            120, ol.Rules(limit=limit, blinds=blinds), TABLE, seed, [900, 400, 2500, 30_000, 10**5]
        )
    ]
    path = tmp_path_factory.mktemp("filters") / "hands.txt"
    path.write_text("".join(site_text(each, n)[0] for n, each in enumerate(hands)))
    return path, hands, ol.replay(path)


def test_the_board_line_pot_type_and_depth_are_those_of_the_play(session):
    _, hands, rows = session
    for hand, (_, seats) in zip(hands, rows.groupby("hand_id", sort=False), strict=True):
        row, board, steps = seats.iloc[0], "".join(hand.board), []
        cards = {"preflop": "", "flop": board[:6], "turn": board[6:8], "river": board[8:]}
        for street, dealt in cards.items():
            steps += [f"{street} {dealt}"] * bool(dealt)
            for _, seat, kind, amount in (each for each in hand.actions if each[0] == street):
                size = f" {amount / 100:.2f}".removesuffix(".00") * (kind in ("bet", "raise"))
                steps.append(f"{seats['position'].iloc[seat]} {kind}{size}")
        assert (row["board"], row["line"]) == (board, ", ".join(steps))
        raises = sum(each[::2] == ("preflop", "raise") for each in hand.actions)
        kinds = ["limped" if board else "walk", "raised", "3-bet", "4-bet"]
        assert row["pot_type"] == kinds[min(raises, 3)]
        stacks = [min(stack, 30_000) / hand.rules.blinds[1] for stack in hand.starting_stacks]
        assert seats["depth"].tolist() == stacks


def test_a_line_is_one_that_advice_reads():
    rows = ol.simulate(["maniac", "caller", "caller"], {"limit": "fixed"}, hands=1, seed=1)
    line = rows["line"][0].rpartition(", ")[0]
    actor = rows["line"][0].rpartition(", ")[2].split()[0]
    cards = rows.set_index("position")["cards"][actor]
    values = ol.action_values(
        cards, "caller", line=line, players=3, rules={"limit": "fixed"}, trials=100
    )
    assert values.attrs["spot"]["board"] == rows["board"][0]


@pytest.mark.parametrize(
    ("filters", "query"),
    [
        ({"since": "2024-03-02"}, "time >= '2024-03-02'"),
        ({"until": date(2024, 3, 1)}, "time < '2024-03-02'"),
        (
            {"since": datetime(2024, 3, 1, 21), "until": "2024/03/01 23:30"},
            "'2024-03-01 21:00' <= time <= '2024-03-01 23:30'",
        ),
        ({"until": pd.Timestamp("2024-03-01 21:00", tz="UTC")}, "time <= '2024-03-01 21:00'"),
        ({"stakes": "$.05/$0.1"}, "stakes == 'NL 0.05/0.10'"),
        ({"stakes": ["fl0.1/0.2", "NL 10/20"]}, "stakes != 'NL 0.05/0.10'"),
        ({"position": "btn, CO"}, "position in ('BTN', 'CO')"),
        ({"min_depth": 40, "max_depth": 90}, "40 <= depth <= 90"),
        ({"pot_type": ["3bet", "4-bet"]}, "pot_type in ('3-bet', '4-bet')"),
        ({"pot_type": "raised", "position": "BB"}, "pot_type == 'raised' and position == 'BB'"),
    ],
)
def test_a_filter_counts_the_rows_of_replay_that_pass(session, filters, query):
    path, _, rows = session
    expected = rows.query(query).groupby("player")["net"].agg(["size", "sum"])
    review = ol.review(path, **filters)
    found = review.set_index("player").sort_index()
    assert 0 < found["hands"].sum() < len(rows)
    assert found["hands"].to_dict() == expected["size"].to_dict()
    assert found["net"].tolist() == pytest.approx(expected["sum"].tolist())
    assert review.attrs["filtered_out"] == 360 - rows.query(query)["hand_id"].nunique()


@pytest.mark.parametrize(
    ("filters", "words"),
    [
        ({"since": "01/02/2024"}, "year first"),
        ({"since": 2024}, "year first"),
        ({"since": "2024-03-02", "until": "2024-03-01"}, "before since"),
        ({"stakes": "NL100"}, "two amounts"),
        ({"stakes": 2}, "as text"),
        ({"position": "MP"}, "UTG.*not 'MP'"),
        ({"min_depth": 50, "max_depth": 20}, "max_depth"),
        ({"pot_type": "big"}, "limped"),
        ({"stakes": "1/3"}, "none of the 360 hands"),
    ],
)
def test_a_bad_filter_is_refused(session, filters, words):
    with pytest.raises(ol.InputError, match=words):
        ol.review(session[0], **filters)


def test_the_command_says_what_the_filters_left_out(session, capsys):
    assert (
        main(["review", str(session[0]), "--until", "2024-03-01", "--position", "CO", "BTN"]) == 0
    )
    assert "filters are left out: 120" in capsys.readouterr().out


def test_stakes_that_name_shrinkage_leave_out_holdem(tmp_path):
    for game, hands in ("holdem", 3), ("shrinkage", 2):
        ol.simulate(TABLE[:2], {"game": game}, hands=hands, out=tmp_path / f"{game}.phhs", seed=1)
    rows = ol.review(tmp_path, "loose", by="stakes")
    assert rows["stakes"].tolist() == ["NL 1/2", "NL 1/2 Shrinkage"]
    for stakes, hands in ("NL 1/2 Shrinkage", 2), ("1/2 shrinkage", 2), ("1/2", 5):
        assert ol.review(tmp_path, "loose", stakes=stakes)["hands"].tolist() == [hands]
