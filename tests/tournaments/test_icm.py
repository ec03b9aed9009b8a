import numpy as np
import pytest
import reference_push_fold as reference

import oddslib as ol


@pytest.mark.parametrize("players", range(2, 11))
def test_values_agree_with_pokerkit(players):
    pokerkit = pytest.importorskip("pokerkit")
    random = np.random.default_rng(players)
    stacks = random.integers(1, 10**5, players).tolist()
    for paid in {1, min(players, 4), players if players < 8 else 3}:
        prizes = sorted(random.uniform(1, 100, paid), reverse=True)
        expected = pokerkit.calculate_icm(prizes, stacks)
        np.testing.assert_allclose(ol.icm(stacks, prizes)["value"], expected, rtol=1e-10)


def test_values_agree_with_a_sum_over_every_order():
    stacks, prizes = [1, 1e12, 300, 300, 4500], [40, 25, 25, 7, 3]
    np.testing.assert_allclose(ol.icm(stacks, prizes)["value"], reference.icm(stacks, prizes))


def test_ten_players_fill_ten_places_and_share_all_the_prizes():
    prizes = np.arange(10, 0, -1)
    result = ol.icm(np.arange(1, 11), prizes)
    places = result.filter(like="place_").to_numpy()
    np.testing.assert_allclose([places.sum(axis=0), places.sum(axis=1)], 1)
    np.testing.assert_allclose(places @ prizes, result["value"])
    np.testing.assert_allclose(result["place_1"], result["chip_share"])
    assert result["prize_share"].sum() == pytest.approx(1)
    assert (np.diff(result["value"] / result["stack"]) < 0).all()


def test_players_with_no_chips_share_the_last_places():
    assert ol.icm([0, 30, 0, 10], [40, 20, 6, 2])["value"].tolist() == [4, 35, 4, 25]


def test_trailing_prizes_of_nothing_are_harmless():
    assert ol.icm([3, 1], [8, 4, 0, 0])["value"].tolist() == [7, 5]


@pytest.mark.parametrize(
    ("stacks", "prizes", "argument", "message"),
    [
        ([5], [1], "stacks", "2 to 10 players, not 1"),
        ([5] * 11, [1], "stacks", "2 to 10 players, not 11"),
        (5, [1], "stacks", "list.*not 5"),
        ([5, -1], [1], "stacks", "not -1"),
        ([5, np.nan], [1], "stacks", "not nan"),
        ([5, "6"], [1], "stacks", "not '6'"),
        ([0, 0], [1], "stacks", "above 0"),
        ([5, 5], None, "prizes", "Give the prizes"),
        ([5, 5], [], "prizes", "above 0"),
        ([5, 5], [3, 2, 1], "prizes", "3 prizes for 2 players"),
        ([5, 5], [1, 2], "prizes", "first place down"),
        ([5, 5], [1, -1], "prizes", "not -1"),
    ],
)
def test_bad_input_is_refused(stacks, prizes, argument, message):
    with pytest.raises(ol.InputError, match=message) as refusal:
        ol.icm(stacks, prizes)
    assert refusal.value.argument == argument
