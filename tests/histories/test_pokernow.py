"""PokerNow's logs: every kind of line, logs that were saved again, and players' names."""

import json
import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pokernow_writer import START, hand_lines, log_rows, write_log
from site_hands import nets
from site_writer import played_hands, site_text

import oddslib as ol
from oddslib.cli import main
from oddslib.histories import pokernow_logs
from oddslib.histories.opening import decisions_in
from oddslib.histories.replaying import play
from oddslib.histories.sources import Reader, find_sources

REAL_LOGS = Path(__file__).parents[3] / "shared" / "reference" / "pokernow"
OPENING = "-- starting hand #7 (id: x7)  No Limit Texas Hold'em (dealer: <A>) --"
STACKS = "Player stacks: #1 <A> (100) | #4 <B> (100) | #9 <C> (100)"
BLINDS = "<B> posts a small blind of 1\n<C> posts a big blind of 2"
WALK = "<A> folds\n<B> folds\nUncalled bet of 1 returned to <C>\n<C> collected 2 from pot"
ALL_IN = """<A> raises to 100 and go all in\n<B> folds\n<C> calls 100 and go all in
<A> shows a A♠, A♦.\n<C> shows a K♠.\n<C> shows a K♦."""
BOARD = "Flop:  [2♣, 7♥, 9♦]\nTurn: 2♣, 7♥, 9♦ [10♠]\nRiver: 2♣, 7♥, 9♦, 10♠ [3♥]"
OLD_BOARD = BOARD.replace("Flop", "flop").replace("Turn", "turn").replace("River", "river")


def lines(play=WALK, *, opening=OPENING, stacks=STACKS, posts=BLINDS, before="", after=""):
    text = "\n".join([before, opening, stacks, posts, play, "-- ending hand #7 --", after])
    text = re.sub("<([A-D])>", lambda match: f'"{match[1]} @ id{match[1]}"', text)
    return [line for line in text.split("\n") if line]


def replayed(folder, entries, **options):
    return ol.replay(write_log(folder / "log.csv", log_rows(entries)), **options)


KINDS = {
    "a straddle": (
        lines(
            "<B> folds\n<C> calls 4\n<A> raises to 12\n<C> folds\n"
            "Uncalled bet of 8 returned to <A>\n<A> collected 9 from pot",
            posts=f"{BLINDS}\n<A> posts a straddle of 4",
        ),
        {"A": 5, "B": -1, "C": -4},
    ),
    "the small blind's straddle": (
        lines(
            "<C> folds\nUncalled bet of 2 returned to <B>\n<B> collected 4 from pot",
            opening=OPENING.replace("<A>", "<B>"),
            stacks="Player stacks: #4 <B> (100) | #9 <C> (100)",
            posts=f"{BLINDS}\n<B> posts a straddle of 4",
        ),
        {"B": 2, "C": -2},
    ),
    "missed blinds": (
        lines(
            "<A> checks\n<B> folds\n<C> raises to 6\n<A> folds\n"
            "Uncalled bet of 4 returned to <C>\n<C> collected 6 from pot",
            posts=f"{BLINDS}\n<A> posts a missing small blind of 1\n"
            "<A> posts a missed big blind of 2",
        ),
        {"A": -3, "B": -1, "C": 4},
    ),
    "a dead small blind": (
        lines(
            "<C> folds\n<A> folds\nUncalled bet of 2 returned to <B>\n<B> collected 0 from pot",
            before="The game's small blind was changed from 10 to 1.",
            posts="Dead Small Blind\n<B> posts a big blind of 2",
        ),
        {"A": 0, "B": 0, "C": 0},
    ),
    "a dead button": (
        lines(opening="-- starting hand #7  (No Limit Texas Hold'em) (dead button) --"),
        {"A": 0, "B": -1, "C": 1},
    ),
    "a short big blind": (
        lines(
            "<A> calls 2\n<B> folds\nUncalled bet of 1 returned to <A>\n"
            f"{BOARD}\n<C> collected 3 from pot with Pair, 2's (combination: 2♣, 2♦, 7♥, 9♦, 10♠)",
            before="The game's big blind was changed from 20 to 2.",
            stacks=STACKS.replace("<C> (100)", "<C> (1)"),
            posts=BLINDS.replace("of 2", "of 1 and go all in "),
        ),
        {"A": -1, "B": -1, "C": 2},
    ),
    "run twice": (
        lines(
            f"""{ALL_IN}\nRemaining players decide whether to run it twice.
<A> chooses to  run it twice.\nAll players in hand choose to run it twice.\n{BOARD}
Flop (second run):  [K♣, 4♥, 4♦]\nTurn (second run): K♣, 4♥, 4♦ [5♠]
River (second run): K♣, 4♥, 4♦, 5♠ [6♠]\n<A> collected 101 from pot with Pair, A's
<C> collected 100 from pot with Full House on the second run  (combination: K♣, K♠, K♦, 4♥, 4♦)"""
        ),
        {"A": 1, "B": -1, "C": 0},
    ),
    "a bomb pot": (
        lines(
            "Flop:  [2♣, 7♥, 9♦]\n<B> checks\n<C> bets 10\n<A> folds\n<B> folds\n"
            "Uncalled bet of 10 returned to <C>\n<C> collected 18 from pot",
            after="The game's small blind was changed from 1 to 5.\n"
            "The game's big blind was changed from 2 to 10.",
            posts="<B> posts a bet of 6 (bomb pot bet)\n<C> calls 6 (bomb pot bet)\n"
            "<A> calls 6 (bomb pot bet)",
        ),
        {"A": -6, "B": -6, "C": 12},
    ),
    "a double board": (
        lines(
            """<A> calls 2\n<B> folds\n<C> checks
Flop:  [2♣, 7♥, 9♦]\nFlop (second board):  [K♣, 4♥, 4♦]\n<C> bets 98 and go all in
<A> calls 98 and go all in\n<A> shows a A♠, A♦.\n<C> shows a K♠, K♦.
Turn: 2♣, 7♥, 9♦ [10♠]\nTurn (second board): K♣, 4♥, 4♦ [5♠]
River: 2♣, 7♥, 9♦, 10♠ [3♥]\nRiver (second board): K♣, 4♥, 4♦, 5♠ [6♠]
<A> collected 101 from pot\n<C> collected 100 from pot with Full House on the second board"""
        ),
        {"A": 1, "B": -1, "C": 0},
    ),
    "the 7-2 bounty and a rabbit hunt": (
        lines(
            after="Undealt cards:  [A♥, 4♥, 4♦, K♦, 9♣]\n<C> shows a 7♠, 2♦.\n"
            "<A> paid 5 for the 7-2 bounty to <C>\n<B> paid 5 for the 7-2 bounty to <C>\n"
            "<C> collected 10 from the 7-2 bounty"
        ),
        {"A": -5, "B": -6, "C": 11},
    ),
    "the admin's changes": (
        lines(
            "WARNING: the admin queued the stack change for the player <A> adding 50 chips in the "
            f"next hand.\nThe player <D> joined the game with a stack of 80.\n{WALK}",
            after="The admin updated the player <A> stack from 100 to 150.",
        ),
        {"A": 0, "B": -1, "C": 1},
    ),
    "an old showdown": (
        lines(
            "<A> raises and all in with 100\n<B> folds\n<C> calls with 100\n"
            f"{OLD_BOARD}\n<A> wins 201 with Pair, A's (hand: A♠, A♦)",
            opening="-- starting hand #7 (dealer: <A>) --",
            stacks="Players stacks: <A> (100) | <B> (100) | <C> (100)",
        ),
        {"A": 101, "B": -1, "C": -100},
    ),
    "an old bet that is not called": (
        lines(
            "<A> calls with 2\n<B> folds\n<C> checks\nflop:  [2♣, 7♥, 9♦]\n<C> calls with 4\n"
            "<A> raises with 20\n<C> folds\n<A> gained 13",
            opening="-- starting hand #7  (Texas Hold'em) (dealer: <A>) --",
        ),
        {"A": 7, "B": -1, "C": -6},
    ),
}


@pytest.mark.parametrize(("entries", "expected"), KINDS.values(), ids=KINDS)
def test_each_kind_of_hand(tmp_path, entries, expected):
    rows = replayed(tmp_path, entries)
    assert set(rows["status"]) == {"finished"}, rows["note"][0]
    assert nets(rows) == expected
    shared = ["hand_id", "site", "stakes"]
    assert rows.loc[0, shared].tolist() == ["log.csv#7", "PokerNow", "NL 1/2"]
    assert rows["player"].iloc[-1] == ("A" if len(rows) > 2 else "B")
    opened = ol.load_hand(tmp_path, decision=-1)
    assert opened.played.startswith(f'"{opened.players[opened.to_act]} @ ')


def test_a_bounty_is_no_part_of_all_in_luck(tmp_path):
    play = f"{ALL_IN}\n{BOARD}\n<A> collected 201 from pot".replace("A♠, A♦", "7♠, 2♦")
    plain = replayed(tmp_path, lines(play))
    bounty = "<B> paid 5 for the 7-2 bounty to <A>\n<C> paid 5 for the 7-2 bounty to <A>"
    paid = replayed(tmp_path, lines(play, after=bounty))
    for column in ("net", "all_in_net"):
        assert (paid[column] - plain[column]).tolist() == pytest.approx([-5, -5, 10])


def test_a_bomb_pot_has_no_decisions_before_the_flop(tmp_path):
    rows = replayed(tmp_path, KINDS["a bomb pot"][0])
    assert rows.loc[0, "pot_type"] == "bomb"
    assert rows.loc[0, "line"] == "flop 2c7h9d, SB check, BB bet 10, BTN fold, SB fold"
    assert ol.review(tmp_path)["vpip"].isna().all()
    opened = ol.load_hand(tmp_path, cards="AsKs")
    assert (opened.street, opened.pot) == ("flop", 18)
    assert "check" in set(ol.action_values(opened, "caller", trials=100)["action"])


def test_a_double_board_is_not_taken_for_one(tmp_path):
    rows = replayed(tmp_path, KINDS["a double board"][0], equity=True)
    assert rows["all_in_net"].tolist() == rows["net"].tolist()
    assert rows["equity_flop"].isna().all()
    (entry,) = pokernow_logs.entries(tmp_path / "log.csv", b"", {})
    assert not list(decisions_in(play(entry.read())))


@pytest.mark.parametrize("limit", ["no", "pot"])
@pytest.mark.parametrize("cents", [False, True])
def test_a_log_gives_what_the_same_hands_give_as_a_sites_text(tmp_path, limit, cents):
    hands = [
        hand
        for at, forced in enumerate([{}, {"ante": 3}, {"straddle": 20}])
        for hand in played_hands(40, ol.Rules(limit=limit, blinds=10, **forced), seed=at)
        # Sites differ on the price after a short straddle.
        if min(hand.starting_stacks) > hand.rules.straddle
    ]
    rows = replayed(
        tmp_path, [x for n, h in enumerate(hands) for x in hand_lines(h, n, cents=cents)]
    )
    text = "".join(site_text(each, n, cash=cents)[0] for n, each in enumerate(hands))
    (tmp_path / "site.txt").write_text(text)
    differing = ["hand_id", "site", "time", "currency"]
    expected = ol.replay(tmp_path / "site.txt").drop(columns=differing)
    pd.testing.assert_frame_equal(rows.drop(columns=differing), expected)


def rounded(rows):
    return [[entry, at, f"{int(order):.5E}"] for entry, at, order in rows]


SAVED_AGAIN = {
    "oldest first": lambda rows: rows[::-1],
    "sorted by entry": sorted,
    "order rounded": rounded,
    "order rounded, oldest first": lambda rows: rounded(rows)[::-1],
    "order rounded, sorted by time": lambda rows: sorted(rounded(rows), key=lambda row: row[1]),
    "order rounded, sorted by entry": lambda rows: sorted(rounded(rows)),
    "local dates": lambda rows: [[entry, "01.03.24 20:00", order] for entry, _, order in rows],
    "another time zone": lambda rows: [
        [entry, at.replace("T20", "T15").replace("Z", "-05:00"), order] for entry, at, order in rows
    ],
    "no-break spaces": lambda rows: [[e.replace(" hand", "\xa0hand"), *rest] for e, *rest in rows],
    "garbled suits": lambda rows: [[e.encode().decode("cp1252"), *rest] for e, *rest in rows],
    "marked as text": lambda rows: [[re.sub("^-", "'-", e), *rest] for e, *rest in rows],
    "downloads joined": lambda rows: rows[:300] + rows[200:],
}


@pytest.fixture(scope="module")
def log_lines():
    played = [line for n, hand in enumerate(played_hands(25)) for line in hand_lines(hand, n)]
    return ["Game Config Changes\n* Allow Straddle: off » on", *played]


@pytest.mark.parametrize("saved", SAVED_AGAIN.values(), ids=SAVED_AGAIN)
def test_a_log_that_was_saved_again_gives_the_same(tmp_path, log_lines, saved):
    expected = replayed(tmp_path, log_lines)
    write_log(tmp_path / "log.csv", saved(log_rows(log_lines)), "utf-8-sig", delimiter=";")
    pd.testing.assert_frame_equal(ol.replay(tmp_path), expected)


def test_a_log_is_read_from_a_workbook_or_a_zip_and_counts_once(tmp_path, log_lines):
    expected = replayed(tmp_path, log_lines).drop(columns="hand_id")
    pd.read_csv(tmp_path / "log.csv").to_excel(tmp_path / "saved.xlsx")
    pd.DataFrame({"owed": [1]}).to_excel(tmp_path / "ledger.xlsx")
    with zipfile.ZipFile(tmp_path / "logs.zip", "w") as archive:
        archive.write(tmp_path / "log.csv", "log.csv")
    for name in ("saved.xlsx", "logs.zip", ""):
        assert ol.replay(tmp_path / name).drop(columns="hand_id").equals(expected)
    assert ol.replay(tmp_path).attrs["duplicates"] == 50
    assert ol.bankroll(tmp_path / "log.csv", trials=100).attrs["form"]["player"] == "Ada"


def test_other_games_and_parts_of_hands_stop_nothing(tmp_path):
    omaha = "-- starting hand #8 (id: y)  Pot Limit Omaha Hi/Lo (8 or Better) (dealer: <A>) --"
    other = lines(f"Your hand is 2♣, 3♣, 4♣, 5♣\n{WALK}", opening=omaha)
    cut = lines(opening=OPENING.replace("7", "9"))[:-2]
    rows = replayed(tmp_path, ["-- ending hand #6 --", *lines(), *other, *cut])
    statuses = rows.drop_duplicates("hand_id")["status"].tolist()
    assert statuses == ["unfinished", "finished", "error", "unfinished"]
    assert rows.attrs["other_games"] == {"Pot Limit Omaha Hi/Lo (8 or Better)": 1}


@pytest.mark.parametrize("saved", [list, rounded])
def test_blinds_that_rise_as_a_hand_starts_are_that_hands(tmp_path, saved):
    rows = log_rows(lines())
    change = [
        "The game's big blind was changed from 1 to 2.",
        rows[-1][1],
        str(int(rows[-1][2]) - 1),
    ]
    write_log(tmp_path / "log.csv", saved([*rows, change]))
    assert set(ol.replay(tmp_path)["stakes"]) == {"NL 1/2"}


def test_two_tables_that_start_together_are_not_copies(tmp_path):
    opening = "-- starting hand #7  (No Limit Texas Hold'em) (dealer: <A>) --"
    write_log(tmp_path / "a.csv", log_rows(lines(opening=opening)))
    write_log(
        tmp_path / "b.csv", log_rows([x.replace("idA", "idD") for x in lines(opening=opening)])
    )
    assert ol.replay(tmp_path)["hand_id"].nunique() == 2


def hand_of(number, **players):
    text = "\n".join(lines(opening=OPENING.replace("7", str(number))))
    for letter, player in players.items():
        text = text.replace(f"{letter} @ id{letter}", player)
    return text.split("\n")


def test_a_player_who_changes_name_or_id_is_one_player(tmp_path):
    login = 'The player "Beth @ b2" changed the ID from idB to b2 because authenticated login.'
    first = [*hand_of(1), *hand_of(2), *hand_of(3, A="Al @ idA", C="C @ phone"), login]
    write_log(tmp_path / "a.csv", log_rows(first + hand_of(4, B="Beth @ b2")))
    second = hand_of(5, A="Alfred @ idA", B="Liz @ b2") + hand_of(6, B="C @ namesake")
    write_log(tmp_path / "b.csv", log_rows(second, START + 999))
    hands = ol.review(tmp_path).set_index("player")["hands"].to_dict()
    assert hands == {"A": 6, "B": 5, "C": 6, "C @ namesake": 1}
    # A run that resumes at the second log has to give the same names.
    reader, (earlier, later) = Reader(None), find_sources(tmp_path)
    reader.recall([earlier])
    assert next(reader.entries(later)).read().players == ["B", "C", "A"]


@pytest.mark.parametrize("shown", [False, True])
def test_the_owner_of_a_log_is_found(tmp_path, shown):
    stacks = f"{STACKS}\nPlayer stacks: hidden\nYour hand is 5♥, 10♠"
    rows = log_rows(lines(stacks=stacks, after="<B> shows a 10♠." * shown))
    rows = [row for row in rows if "hidden" not in row[0]]
    write_log(tmp_path / "log.csv", rounded(rows) if shown else rows)
    assert ol.review(tmp_path, by="hand").loc[0, ["player", "hand"]].tolist() == ["B", "T5o"]


def test_names_stay_text(tmp_path, capsys):
    names = [
        "=1+1",
        "007",
        "NA",
        'a" folds',
        "all in",
        "x @ y",
        "<b>♠, (9) | #2",
        "-- ending hand #",
    ]
    played = list(played_hands(8, strategies=["random"] * 8))
    rows = replayed(tmp_path, [x for n, h in enumerate(played) for x in hand_lines(h, n, names)])
    assert (set(rows["status"]), rows["player"].tolist()) == ({"finished"}, names * 8)
    assert main(["review", str(tmp_path), "--format", "json"]) == 0
    assert {row["player"] for row in json.loads(capsys.readouterr().out)} == {*names}
    assert main(["replay", str(tmp_path), "--format", "csv"]) == 0
    assert ",'=1+1," in capsys.readouterr().out


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        (lines(stacks=""), "does not give the players' stacks"),
        (lines(WALK.replace("<A>", "<D>")), "line 6 .* has no seat"),
        (lines(f"{ALL_IN}\n{BOARD}".replace("K♦", "9♦")), "9d is in both"),
        (lines(f"{ALL_IN}\n{BOARD}".replace("♠", "?")), "suits were lost"),
        (lines(WALK.replace("<B> folds\n", "")), "stops early"),
    ],
)
def test_a_hand_that_cannot_be_read_gives_its_cause(tmp_path, entries, words):
    with pytest.raises(ol.InputError, match=f"log.csv', hand '7'.*{words}"):
        replayed(tmp_path, entries)


def test_an_amount_that_is_not_understood_is_flagged(tmp_path):
    rows = replayed(tmp_path, lines(after="<A> tipped the dealer 3"))
    assert set(rows["status"]) == {"mismatch"}


@settings(max_examples=100)
@given(st.sampled_from([entries for entries, _ in KINDS.values()]), st.data())
def test_garbage_gives_nothing_but_input_errors(tmp_path_factory, entries, data):
    entries, places = list(entries), st.integers(0, len(entries) - 1)
    for _ in range(2):
        at, other, cut = data.draw(st.tuples(places, places, st.integers(0, 60)))
        new = data.draw(st.sampled_from(["", "0", "9" * 14, ".5", "K♣, ", entries[other]]))
        entries[at] = entries[at][:cut] + new + entries[at][cut + data.draw(st.integers(0, 9)) :]
    path = write_log(tmp_path_factory.getbasetemp() / "garbage.csv", log_rows(entries))
    for entry in pokernow_logs.entries(path, b"", {}):
        try:
            assert play(entry.read()).status in ("finished", "mismatch")
        except ol.InputError as error:
            assert str(error)  # noqa: PT017


@pytest.mark.skipif(not REAL_LOGS.is_dir(), reason=f"the real logs are not in {REAL_LOGS}")
def test_real_logs():
    rows = ol.replay(REAL_LOGS)
    assert rows.drop_duplicates("hand_id")["status"].value_counts().to_dict() == {
        "finished": 741,
        "error": sum(rows.attrs["other_games"].values()),
    }
    played = rows[rows["status"] == "finished"]
    log, number = (played["hand_id"].str.split("#").str[at] for at in (0, 1))
    hands = played.assign(log=log, number=number.astype(int))
    following = hands.assign(number=hands["number"] - 1)
    pairs = hands.merge(following, on=["log", "number", "player"])
    assert len(pairs) > 3000
    assert (pairs["finishing_stack_x"] == pairs["starting_stack_y"]).all()
