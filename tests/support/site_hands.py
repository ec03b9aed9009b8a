"""Hands in the sites' own wording, with invented names."""

import oddslib as ol

SEATS = """Seat 1: Ada ($100 in chips)
Seat 2: Bo ($100 in chips)
Seat 4: Cy ($100 in chips)"""
BLINDS = "Bo: posts small blind $0.50\nCy: posts big blind $1"
WALK = "Ada: folds\nBo: folds\nUncalled bet ($0.50) returned to Cy\nCy collected $1 from pot"
BOARD = "*** FLOP *** [2c 7h 9d]\n*** TURN *** [2c 7h 9d] [3s]\n*** RIVER *** [2c 7h 9d 3s] [Jh]"
# Ada's aces are all-in against Cy's kings for a pot of $200.50.
ALL_IN = """Dealt to Ada [As Ad]
Ada: raises $99 to $100 and is all-in
Bo: folds
Cy: calls $99 and is all-in
Cy: shows [Ks Kd]"""
STARS = "PokerStars Hand #1:  Hold'em No Limit ($0.50/$1.00 USD) - 2024/03/01 9:05:00 CET"
GG = "Poker Hand #HD1: Hold'em No Limit ($0.5/$1) - 2024/03/01 09:05:00"


def hand(play=WALK, total="$1 | Rake $0", *, heading=STARS, seats=SEATS, posts=BLINDS, results=""):
    return (
        f"{heading}\nTable 'Oak' 6-max Seat #1 is the button\n{seats}\n{posts}\n"
        f"*** HOLE CARDS ***\n{play}\n*** SUMMARY ***\nTotal pot {total}\n{results}\n\n\n"
    )


def replayed(folder, text, **options):
    (folder / "hands.txt").write_bytes(text.encode())
    return ol.replay(folder / "hands.txt", **options)


def nets(rows):
    return dict(zip(rows["player"], rows["net"], strict=True))
