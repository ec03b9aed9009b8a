from collections import Counter

import pytest
import reference
from expected import assert_within_error
from pandas.testing import assert_frame_equal

import oddslib as ol
from oddslib.shrinkage.policies import policy_for

SHRINKAGE = ol.Rules("shrinkage")


class Folder(ol.Strategy):
    def act(self, view):
        return "fold"


def holdings(hand, others):
    """Seat 0's cards and the board after each discard. It calls, and discards by default."""
    seen = {}

    class Watcher(ol.Strategy):
        def act(self, view):
            if not seen:
                seen[-1] = view.cards + view.discarded, ()
            seen[len(view.board)] = view.cards, view.board
            return "call"

    hand.play([Watcher(), *others])
    return [[reference.cards("".join(cards)) for cards in each] for each in seen.values()][:4]


def test_the_default_discards_follow_the_policy_for_the_players_still_in_the_hand():
    for seed in range(150):
        hand = ol.Hand([100] * 7, SHRINKAGE, seed=seed)
        stages = holdings(hand, ["caller", *[Folder()] * 5])
        for players, (before, _), (after, board) in zip(
            [7, 2, 2], stages, stages[1:], strict=False
        ):
            (thrown,) = set(before) - set(after)
            assert thrown in policy_for(players).discards(before, board)


@pytest.mark.parametrize(
    ("opponent", "board"), [("KsQs9s8s3s", "JsTs4s5s6s"), ("KhQh9h8h3h", "JhTh4h5h6h")]
)
def test_a_tie_is_broken_evenly_whatever_the_unseen_cards(opponent, board):
    kept = Counter()
    for seed in range(240):
        hand = ol.Hand([9, 9], SHRINKAGE, cards=["2s2d2hAcKc", opponent], board=board, seed=seed)
        kept[frozenset(holdings(hand, ["caller"])[1][0])] += 1
    assert len(kept) == 3
    assert_within_error(list(kept.values()), (240 * 2 / 9) ** 0.5, 80)


@pytest.mark.parametrize("style", ["caller", "tight"])
def test_skilled_beats_greedy_which_beats_random_when_the_betting_is_the_same(style):
    bots = [ol.Bot(style, discards=way, name=way) for way in ("random", "greedy", "skilled")]
    rules = ol.Rules("shrinkage", limit="fixed")
    pairs = ol.compare(bots, rules, hands=90_000, by="pair", seed=1)
    assert {(row.strategy, row.opponent) for row in pairs.itertuples() if row.ci_low > 0} == {
        ("skilled", "greedy"),
        ("skilled", "random"),
        ("greedy", "random"),
    }


def lowest(view):
    return min(view.cards, key=reference.cards)


class ThrowsLowest(ol.Strategy):
    def act(self, view):
        return "fold"

    def discard(self, view):
        return lowest(view)


def by_policy(view):
    hand, board = (reference.cards("".join(cards)) for cards in (view.cards, view.board))
    return reference.NAMES[policy_for(2).discards(hand, board)[0]]


def test_a_function_or_a_strategy_is_scored_by_its_discards_alone():
    result = ol.discard_loss([by_policy, lowest, ThrowsLowest, "random"], trials=2000, seed=1)
    assert result["discards"].tolist() == ["by_policy", "lowest", "ThrowsLowest", "random"]
    assert_within_error(result["loss"][0], result["stderr"][0], 0)
    assert result["loss"][1] == result["loss"][2] > 0.05
    skilled = (result["value"] + result["loss"]).tolist()
    assert skilled == pytest.approx([skilled[0]] * 4)


def test_each_stage_is_scored_alone_and_its_agreement_is_a_plain_count():
    matches = {}

    def counted_lowest(view):
        hand, board = (reference.cards("".join(cards)) for cards in (view.cards, view.board))
        stage = {4: "flop", 3: "turn"}.get(len(hand), "deal, a pair or more")
        stage = "deal, no pair" if len({card // 4 for card in hand}) == 5 else stage
        matches.setdefault(stage, []).append(min(hand) in policy_for(3).discards(hand, board))
        return lowest(view)

    def careless_on_the_turn(view):
        hand, board = (reference.cards("".join(cards)) for cards in (view.cards, view.board))
        solved = reference.NAMES[policy_for(3).discards(hand, board)[0]]
        return lowest(view) if view.street == "turn" else solved

    run = {"players": 3, "trials": 2000, "seed": 1}
    result = ol.discard_loss([counted_lowest, "skilled"], by="stage", **run)
    own, skilled = result[:4].set_index("stage"), result[4:]
    assert own["agrees"].to_dict() == {key: sum(each) / len(each) for key, each in matches.items()}
    assert [len(matches["flop"]), sum(map(len, matches.values()))] == [2000, 6000]
    assert (skilled["agrees"].tolist(), skilled["loss"].tolist()) == ([1] * 4, [0] * 4)
    whole = ol.discard_loss([careless_on_the_turn], **run)
    assert own["loss"]["turn"] == pytest.approx(whole["loss"][0], abs=whole["stderr"][0])
    assert own["loss"]["turn"] > 5 * own["stderr"]["turn"]


def test_a_stage_that_one_deal_does_not_reach_has_no_agreement():
    assert ol.discard_loss("greedy", by="stage", trials=1, seed=1)["agrees"].isna().sum() == 1


def test_a_seed_gives_the_same_losses_on_any_number_of_threads():
    one, three = (
        ol.discard_loss(["greedy", "random"], players=3, trials=20_000, seed=1, threads=n)
        for n in (1, 3)
    )
    assert_frame_equal(one, three, check_exact=True)


@pytest.mark.parametrize(
    ("ways", "options", "message"),
    [
        (["gredy"], {}, "'gredy'"),
        (["skilled-9"], {}, "'skilled-9'"),
        ([], {}, "not 0"),
        ([3], {}, "not a way of discarding"),
        ([Folder], {}, "not a way of discarding"),
        (["greedy"], {"players": 9}, "not 9"),
        (["greedy"], {"by": "street"}, "'street'"),
        ([lambda view: view.board[0]], {}, "IndexError"),
        ([lambda view: "joker"], {}, "illegally"),
    ],
)
def test_bad_input_to_discard_loss_is_refused(ways, options, message):
    with pytest.raises(ol.InputError, match=message):
        ol.discard_loss(ways, trials=10, seed=1, **options)
