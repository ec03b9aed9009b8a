"""What real hands from PokerStars and GGPoker hold."""

import re
from pathlib import Path

import pandas as pd
import pytest
from site_hands import (
    ALL_IN,
    BLINDS,
    BOARD,
    GG,
    SEATS,
    STARS,
    WALK,
    hand,
    nets,
    replayed,
)
from site_writer import played_hands, site_text

import oddslib as ol

REAL_HANDS = Path(__file__).parents[3] / "shared" / "reference" / "histories"
FOUR = f"{SEATS}\nSeat 5: Dee ($100 in chips)"
STEAL = "Ada: raises $2 to $3\nBo: folds\nCy: folds\nDee: folds\nUncalled bet ($2) returned to Ada"
ACES_WIN = f"{ALL_IN}\n{BOARD}\nAda collected $197.50 from pot"
KINGS_WIN = f"{ALL_IN}\n{BOARD.replace('Jh', 'Kh')}\nCy collected $197.50 from pot"
RAKED = "$200.50 | Rake $3"


def runs(*rivers):
    names = ("FIRST", "SECOND", "THIRD")
    return "*** FLOP *** [2c 7h 9d]\n*** TURN *** [2c 7h 9d] [3s]\n" + "\n".join(
        f"*** {name} RIVER *** [2c 7h 9d 3s] [{card}]"
        for name, card in zip(names, rivers, strict=False)
    )


KINDS = {
    "fees": (
        hand(ACES_WIN, "$200.50 | Rake $2 | Jackpot $0.75 | Bingo $0.25 | Tax $0", heading=GG),
        {"Ada": 97.5, "Bo": -0.5, "Cy": -100},
    ),
    "no stated fee": (hand(ACES_WIN, "$200.50", heading=GG), {"Ada": 97.5}),
    "post": (
        hand(
            f"Dee: checks\n{STEAL}\nAda collected $3.50 from pot",
            "$3.50 | Rake $0",
            seats=FOUR,
            posts=f"{BLINDS}\nDee: posts big blind $1",
        ),
        {"Ada": 2.5, "Dee": -1},
    ),
    "both blinds": (
        hand(
            "Dee: raises $2 to $3\nAda: folds\nBo: folds\nCy: folds\n"
            "Uncalled bet ($2) returned to Dee\nDee collected $3 from pot",
            "$3 | Rake $0",
            seats=FOUR,
            posts=f"{BLINDS}\nDee: posts small & big blinds $1.50",
        ),
        {"Dee": 1.5},
    ),
    **{
        words: (
            hand(
                "Dee: raises $2 to $3\nAda: folds\nBo: folds\nCy: folds\n"
                "Uncalled bet ($2) returned to Dee\nDee collected $3 from pot",
                "$3 | Rake $0",
                seats=FOUR,
                posts=f"{BLINDS}\nDee: posts {words} $0.50",
            ),
            {"Dee": 1.5},
        )
        for words in ("small blind", "missed blind")
    },
    "no small blind": (
        hand(
            "Cy: folds\nAda: folds\nUncalled bet ($1) returned to Bo",
            "$0 | Rake $0",
            posts="Bo: posts big blind $1",
        ),
        {"Bo": 0},
    ),
    "straddle twice": (
        hand(
            "Cy: folds\nAda: folds\nUncalled bet ($3) returned to Bo\nBo collected $2 from pot",
            "$2 | Rake $0",
            heading=GG,
            posts=f"{BLINDS}\nBo: straddle $2\nBo: straddle $4",
        ),
        {"Bo": 1, "Cy": -1},
    ),
    "sitting out": (
        hand(
            seats=f"{SEATS}\nSeat 5: Dee ($9 in chips) is sitting out",
            posts=f"{BLINDS}\nX: sits out",
        ),
        {"Ada": 0, "Bo": -0.5, "Cy": 0.5},
    ),
    "uncalled bet not mentioned": (
        hand("Ada: raises $2 to $3\nBo: folds\nCy: folds\nAda collected $2.50 from pot", "$2.50"),
        {"Ada": 1.5},
    ),
    "uncalled bet counted as won": (
        hand("Ada: raises $2 to $3\nBo: folds\nCy: folds\nAda collected $4.50 from pot", "$4.50"),
        {"Ada": 1.5},
    ),
    "fold out of turn": (
        hand(
            "Bo: folds\nDee: folds\nAda: folds\nUncalled bet ($0.50) returned to Cy\n"
            "Cy collected $1 from pot",
            seats=FOUR,
        ),
        {"Cy": 0.5},
    ),
    "all-in player is folded": (
        hand(
            "Ada: folds\nCy: folds\nUncalled bet ($0.30) returned to Bo\n"
            "Bo collected $0.40 from pot",
            "$0.40 | Rake $0",
            seats=SEATS.replace("Cy ($100", "Cy ($0.20"),
            posts="Bo: posts small blind $0.50\nCy: posts big blind $0.20 and is all-in",
        ),
        {"Bo": 0.2, "Cy": -0.2},
    ),
    "run twice": (
        hand(
            f"{ALL_IN}\n{runs('Jh', 'Kh')}\nAda collected $98.75 from pot\n"
            "Cy collected $98.75 from pot",
            RAKED,
        ),
        {"Ada": -1.25, "Cy": -1.25},
    ),
    "run three times": (
        hand(
            f"{ALL_IN}\n{runs('Jh', 'Kh', '4d')}\nAda collected $65.84 from pot\n"
            "Cy collected $65.83 from pot\nAda collected $65.83 from pot",
            RAKED,
            heading=GG,
        ),
        {"Ada": 31.67, "Cy": -34.17},
    ),
    "cash-out of the winner": (
        hand(
            f"{ALL_IN}\n{BOARD}\nAda cashed out the hand for $160 | Cash Out Fee $1.62",
            RAKED,
            results="Seat 1: Ada (button) showed [As Ad] and won ($197.50) with a pair of Aces "
            "(pot not awarded as player cashed out)",
        ),
        {"Ada": 60, "Cy": -100},
    ),
    "cash-out of the loser": (
        hand(f"{KINGS_WIN}\nAda cashed out the hand for $160 | Cash Out Fee $1.62", RAKED),
        {"Ada": 60, "Cy": 97.5},
    ),
    "cash-out risk": (
        hand(f"{ACES_WIN}\nAda: Pays Cashout Risk ($36.50)", RAKED, heading=GG),
        {"Ada": 61},
    ),
    "cash-out received": (
        hand(f"{KINGS_WIN}\nAda: Receives Cashout ($161)", RAKED, heading=GG),
        {"Ada": 61},
    ),
    "insurance": (
        hand(
            f"{ACES_WIN}\nAda: get an all-in insurance (premium ($0/$4/$0) for ($0/$60/$0) - "
            "(Mandatory/Main/Sub))\nAda: pay premium of all-in insurance ($4)",
            RAKED,
            heading=GG,
        ),
        {"Ada": 93.5},
    ),
    "cash drop": (
        hand(
            WALK.replace("$1 from", "$11 from"),
            "$11 | Rake $0",
            heading=GG,
            posts=f"Cash Drop to Pot : total $10 \n{BLINDS}",
        ),
        {"Cy": 10.5},
    ),
    "cap": (
        hand(
            "Ada: raises $19 to $20 and has reached the $20 cap\nBo: folds\n"
            f"Cy: calls $19 and has reached the $20 cap\n{BOARD}\nAda: shows [As Ad]\n"
            "Cy: mucks hand\nAda collected $40.50 from pot",
            "$40.50 | Rake $0",
            heading=STARS.replace(" USD", " - $20 Cap -  USD"),
        ),
        {"Ada": 20.5},
    ),
    "chat": (
        hand(f'Ada said, "Bo: calls $5"\nX [observer] said, "{STARS}"\n{WALK}\nBo said, "1: 2"'),
        {"Bo": -0.5},
    ),
    "bounty": (
        hand(
            f"{ACES_WIN}\nAda wins the ~5 bounty for eliminating Cy\nCy finished in 3rd place",
            RAKED,
            heading="PokerStars Hand #1: Tournament #2, ~5+~5+~1 USD Hold'em No Limit - Level IV "
            "($0.50/$1) - 2024/03/01 9:05:00 ET",
            seats=SEATS.replace("chips)", "chips, ~5 bounty)"),
        )
        .replace("$", "")
        .replace("~", "$"),
        {"Ada": 97.5},
    ),
}


@pytest.mark.parametrize(("text", "expected"), KINDS.values(), ids=KINDS)
def test_the_net_is_what_the_site_paid(tmp_path, text, expected):
    rows = replayed(tmp_path, text)
    assert set(zip(rows["status"], rows["error"], strict=True)) == {("finished", "")}
    assert expected.items() <= nets(rows).items()


@pytest.mark.parametrize("site", ["PokerStars", "GGPoker"])
@pytest.mark.parametrize("limit", ["no", "pot", "fixed"])
def test_simulated_hands_come_back_with_the_same_results(tmp_path, site, limit):
    texts, expected, cards = [], [], []
    for at, forced in enumerate([{}, {"ante": 3}, {"big_blind_ante": 10}, {"straddle": 20}]):
        for played in played_hands(30, ol.Rules(limit=limit, blinds=10, **forced), seed=at):
            cash = len(texts) % 3 > 0
            text, net = site_text(played, len(texts), site, cash, rake=0.05 * cash)
            texts.append(text)
            expected += net
            cards.append("".join(played.cards[0]))
    rows = replayed(tmp_path, "".join(texts))
    assert set(zip(rows["status"], rows["site"], strict=True)) == {("finished", site)}
    assert rows["net"].tolist() == expected
    assert rows.query("seat == 0")["cards"].tolist() == cards
    assert (rows["net"] + rows["rake"]).groupby(rows["hand_id"]).sum().abs().max() < 1e-9


@pytest.mark.parametrize("site", ["PokerStars", "GGPoker"])
def test_names_may_hold_anything(tmp_path, site):
    names = ["Bo", "Bo: folds", "Seat 3: x (5 in chips)", "a collected $1 from pot", "=1+1 [As]"]
    names += ["Dealt to Al", "*** FLOP ***", "Poker Hand #1:", 'Ю "♠"', "<b>$x$ said,"]
    played = list(played_hands(12, strategies=["random"] * 10))
    texts, expected = zip(
        *(site_text(h, n, site, names=names) for n, h in enumerate(played)), strict=True
    )
    rows = replayed(tmp_path, "".join(texts))
    assert set(rows["status"]) == {"finished"}
    assert rows["player"].tolist() == names * 12
    assert rows["net"].tolist() == [net for each in expected for net in each]


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        (hand(ACES_WIN.replace("Ada coll", "Cy coll"), RAKED), "By the engine", {"Cy": 97.5}),
        (hand(ACES_WIN.replace("197.50", "190"), RAKED), "190 was paid out", {"Ada": 90}),
        (hand(total="$2 | Rake $1"), "bets add up to 1,", {"Cy": 0.5}),
        (hand(f"{WALK}\nCy: Pays Sweepstake ($3)"), "is not understood", {"Cy": 0.5}),
        (
            hand(
                "Ada: raises $0.10 to $1.10\nBo: folds\nCy: folds\n"
                "Uncalled bet ($0.10) returned to Ada\nAda collected $2.50 from pot",
                "$2.50 | Rake $0",
            ),
            "do not allow line 9",
            {"Ada": 1.5},
        ),
    ],
    ids=["winner", "payout", "pot", "unknown amount", "small raise"],
)
def test_a_disagreement_is_flagged_and_not_mended(tmp_path, text, words, expected):
    rows = replayed(tmp_path, text)
    assert set(rows["status"]) == {"mismatch"}
    assert words in rows["note"][0]
    assert expected.items() <= nets(rows).items()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *(
            (hand(heading=STARS.replace("Hold'em", game)), "Only hold'em")
            for game in ("Omaha", "6+ Hold'em", "Split Hold'em")
        ),
        (hand(heading=STARS.replace("PokerStars", "CoinPoker")), "PokerStars and GGPoker"),
        (hand().partition("*** SUMMARY")[0], "stops before the hand's summary"),
        (hand(ACES_WIN.replace("Jh", "Kd"), RAKED), "Kd is in both"),
        (hand(ACES_WIN.replace("Bo: folds\n", ""), RAKED), "It is the turn of 'Bo'"),
        (hand(WALK.replace("to Cy", "to Zed")), "'Zed' has no seat"),
        (hand(posts=BLINDS.replace("0.50", "0,50")), "'$0,50' is not an amount"),
        (hand(posts=BLINDS.replace("0.50", "1.500")), "'$1.500' is not an amount"),
        (hand(f"Dealt to Ada [As Xd]\n{WALK}"), "line 9"),
    ],
    ids=lambda value: value[:20],
)
def test_a_hand_that_cannot_be_read_gives_its_place_and_cause(tmp_path, text, words):
    with pytest.raises(ol.InputError, match=r"hands\.txt', hand '1'") as caught:
        replayed(tmp_path, text)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("heading", "sign", "currency", "stakes"),
    [
        ("PokerStars Zoom Hand #1: Hold'em No Limit (€0.50/€1)", "€", "EUR", "NL 0.50/1"),
        ("PokerStars Game #1: Hold'em Limit ($1/$2 CAD)", "$", "CAD", "FL 1/2"),
        ("PokerStars Hand #1: HORSE (Hold'em Limit, ₹1/₹2 INR)", "₹", "INR", "FL 1/2"),
        ("PokerStars Hand #1: Mixed NLH/PLO (Hold'em No Limit) ($0.5/$1)", "$", "USD", "NL 0.50/1"),
        (
            "PokerStars Home Game Hand #1: {A} Hold'em Pot Limit (0.50/1)",
            "",
            "play money",
            "PL 0.50/1",
        ),
        (
            "PokerStars Hand #1: Tournament #2, Freeroll  Hold'em No Limit - Match Round I, "
            "Level II (0.5/1)",
            "",
            "tournament chips",
            "NL 0.50/1",
        ),
        (
            "Poker Hand #TM1: Tournament #2, Main: $5,000 (Day 1/2) [W] Hold'em No Limit   - "
            "Level7(0.5/1(100))",
            "",
            "tournament chips",
            "NL 0.50/1",
        ),
    ],
)
def test_headings(tmp_path, heading, sign, currency, stakes):
    time = " - 2024/03/01 9:05:00 CET [2024/03/01 3:05:00 ET]"
    rows = replayed(tmp_path, hand(heading="~").replace("$", sign).replace("~", heading + time))
    assert rows["position"].tolist() == ["SB", "BB", "BTN"]
    assert rows.loc[0, ["currency", "stakes", "big_blind"]].tolist() == [currency, stakes, 1]
    assert (rows["time"] == pd.Timestamp("2024-03-01 09:05")).all()


@pytest.mark.parametrize(
    ("usual", "converted"),
    [
        ("Total pot $200.50 | Rake $3", "Total pot: $200.50 | Rake 3"),
        ("in chips", "in Chips"),
        (" Hold'em No Limit ($0.50/$1.00", "No Limit Texas Hold'em($0.5/$1.0"),
        ("($0.50/", "($0.00/"),
        ("Seat #1 is", "Seat #3 is"),
        ("Cy: shows [Ks Kd]", "Cy shows [Ks Kd]"),
        ("from pot", "from pot with Pair, A's"),
    ],
)
def test_the_spellings_of_converters(tmp_path, usual, converted):
    text = hand(ACES_WIN, RAKED)
    assert usual in text
    assert replayed(tmp_path, text.replace(usual, converted)).equals(replayed(tmp_path, text))


def test_converters_give_cards_in_the_summary_and_repeat_a_blind(tmp_path):
    unshown = ACES_WIN.replace("Cy: shows [Ks Kd]", "")
    rows = replayed(tmp_path, hand(unshown, RAKED, results="Seat 4: Cy didn't show [Ks Kd]"))
    assert rows.equals(replayed(tmp_path, hand(ACES_WIN, RAKED)))
    play, posts = "Ada: folds\nBo: folds\nCy collected $2 from pot", "\nBo: posts big blind $1"
    rows = replayed(tmp_path, hand(play, "$2 | Rake 0", posts=BLINDS + posts))
    assert (set(rows["status"]), nets(rows)["Bo"]) == ({"finished"}, -1)


@pytest.mark.parametrize(
    ("limit", "stacks"),
    [("no", [500] * 3), ("no", [500, 7, 500]), ("pot", [3, 500, 500]), ("fixed", [500] * 3)],
)
def test_the_posts_decide_the_blinds_when_the_heading_is_a_level_ahead(tmp_path, limit, stacks):
    played = played_hands(10, ol.Rules(limit=limit, blinds=10), ["random"] * 3, stacks=stacks)
    text = "".join(site_text(each, n, "GGPoker", cash=False)[0] for n, each in enumerate(played))
    ahead = text.replace("(10/20)", "(16/32)").replace("(5/10)", "(8/16)")
    assert ahead != text
    assert replayed(tmp_path, ahead).equals(replayed(tmp_path, text))


def test_positions(tmp_path):
    texts = [site_text(*played_hands(1, strategies=["tight"] * n), n)[0] for n in (2, 4, 6, 9)]
    found = replayed(tmp_path, "".join(texts)).groupby("hand_id")["position"].agg(" ".join)
    assert found.tolist() == [
        "BB BTN",
        "SB BB CO BTN",
        "SB BB UTG HJ CO BTN",
        "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN",
    ]
    assert replayed(tmp_path, KINDS["no small blind"][0])["position"].tolist() == [
        "BB",
        "CO",
        "BTN",
    ]


@pytest.mark.skipif(not REAL_HANDS.is_dir(), reason=f"the real hands are not in {REAL_HANDS}")
@pytest.mark.filterwarnings("ignore:.*Windows-1252")
def test_real_hands():
    rows = ol.replay(REAL_HANDS, errors="skip")
    hands = rows.drop_duplicates("hand_id")
    other_games = hands["error"].str.contains("Only hold'em|another site's")
    assert hands[~other_games]["status"].value_counts().to_dict() == {
        "finished": 2952,
        # These were cut short or edited by hand.
        "error": 3,
        "mismatch": 3,
    }
    # In these files, the next hand's stack says what the last one really paid.
    (path,) = REAL_HANDS.glob("pokerstars/pokerdf/hands/*T99999*")
    session = ol.replay(path)
    following = session.groupby("player")["starting_stack"].shift(-1).dropna()
    assert len(following) > 100
    assert (following == session["finishing_stack"][following.index]).all()
    path = next(REAL_HANDS.glob("ggpoker/layorx/hands/*864523*"))
    fees = re.findall(r"\| \w+ \$([\d.]+)", path.read_text())
    assert ol.replay(path)["rake"].sum() == pytest.approx(sum(map(float, fees)))
