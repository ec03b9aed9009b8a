import pickle
from itertools import combinations

import pytest
import reference
from expected import cases
from hypothesis import given, settings
from hypothesis import strategies as st

import oddslib as ol
from oddslib.cards.range_parser import MAX_LENGTH

CLASSES = {}
for pair in combinations(range(51, -1, -1), 2):
    CLASSES.setdefault(reference.class_name(pair), []).append(reference.text(pair))
COMBOS = [combo for combos in CLASSES.values() for combo in combos]


def weights(hands):
    frame = ol.Range(hands).to_frame()
    return dict(zip(frame["combo"], frame["weight"], strict=True))


def spelt_out(names, weight=1):
    return {combo: weight for name in names.split() for combo in CLASSES.get(name, [name])}


def typed(by_combo):
    return ",".join(f"{combo}:{weight!r}" for combo, weight in by_combo.items())


@st.composite
def weight_tables(draw):
    """Stretches of whole classes, so that runs form, and then single combos."""
    weight = st.sampled_from([1.0, 0.5]) | st.floats(0, 1, exclude_min=True)
    names, table = sorted(CLASSES, key=lambda name: name[2:]), {}
    for start in draw(st.lists(st.integers(0, 168), min_size=1, max_size=5)):
        table |= spelt_out(" ".join(names[start : start + draw(st.integers(1, 20))]), draw(weight))
    return table | draw(st.dictionaries(st.sampled_from(COMBOS), weight, max_size=4))


@pytest.mark.parametrize("case", cases("ranges"), ids=lambda case: case["text"])
def test_sizes_match_the_reference_figures(case):
    hands = ol.Range(case["text"])
    assert len(hands) == case["expected"]["combos"]
    assert hands.weight == pytest.approx(case["expected"]["total_weight"], abs=1e-12)


@pytest.mark.parametrize(
    ("spellings", "names"),
    [
        (["AK", "KA", "ak", "AK+", "AKs AKo", "AKs;AKo,"], "AKs AKo"),
        (["AKs", "KAs", "AKS", "AKs+"], "AKs"),
        (["AKo"], "AKo"),
        (["Axs", "A2s+", "AKs-A2s"], " ".join(f"A{kicker}s" for kicker in "23456789TJQK")),
        (["5xs"], "54s 53s 52s"),
        (["4x"], "43s 42s 43o 42o"),
        (["QQ+", "QQ+,KK", "AA-QQ", "['AA', 'KK', 'QQ']", "AA\r\nKK\tQQ\n"], "QQ KK AA"),
        (["A9s+"], "A9s ATs AJs AQs AKs"),
        (["KTo+", "K10o+"], "KTo KJo KQo"),
        (["KJ+"], "KJs KQs KJo KQo"),
        (["22-55", "55-22", "22 - 55", "22–55"], "22 33 44 55"),
        (["A5s-A2s", "A2s-A5s"], "A2s A3s A4s A5s"),
        (["T9s-65s", "65s-T9s"], "65s 76s 87s 98s T9s"),
        (["J9o-86o"], "86o 97o T8o J9o"),
        (["T9s-AKs", "T9s+,JTs-AKs", "AKs,KQs+,QJs+,JTs+,T9s+"], "T9s JTs QJs KQs AKs"),
        (["AsTh", "ThAs", "10h as", "[A♠️, T♡]", ["As", "Th"], (34, 51)], "AsTh"),
        (["AsTh 7d7c", "A♠10♥,7♣7♦", "As Th, 7c 7d"], "AsTh 7d7c"),
        (["AA,KK:0", "AA,[0]KK[/0]"], "AA"),
        (["random", "any", "*", "XX", "Random", "100%"], " ".join(CLASSES)),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_what_people_type(spellings, names):
    for spelling in spellings:
        assert weights(spelling) == spelt_out(names), spelling


@pytest.mark.parametrize(
    ("text", "halved", "whole"),
    [
        ("AKs:0.5", "AKs", ""),
        ("AKs:50%", "AKs", ""),
        ("AKs:.5,QQ:1", "AKs", "QQ"),
        ("AKs:5e-1", "AKs", ""),
        ("[50]AKs[/50]", "AKs", ""),
        ("[50%]AKs,QQ[/50%]", "AKs QQ", ""),
        ("AA,[50.0]AKs[/50.0],22", "AKs", "AA 22"),
        ("0.5(AKs)", "AKs", ""),
        ("50%(AKs, QQ), 22", "AKs QQ", "22"),
        ("AsKs: 0.5", "AsKs", ""),
        ("KK+:0.5,KK:50%", "AA KK", ""),
    ],
)
def test_every_way_to_write_a_weight(text, halved, whole):
    assert weights(text) == spelt_out(halved, 0.5) | spelt_out(whole)


def test_square_brackets_always_hold_a_percentage():
    assert weights("[0.5]AKs[/0.5],[1]QQ[/1]") == spelt_out("AKs", 0.005) | spelt_out("QQ", 0.01)


@pytest.mark.parametrize("weight", [0.003, 1e-9, 1e-300, 5e-324])
def test_no_weight_is_too_small_to_keep(weight):
    assert weights(f"AA,KK:{weight}") == spelt_out("AA") | spelt_out("KK", weight)


def test_a_long_range_pasted_from_a_solver():
    table = {combo: (at + 1) / 1327 for at, combo in enumerate(COMBOS)}
    assert weights(",\r\n".join(f"{combo}: {weight}" for combo, weight in table.items())) == table


def test_top_percentages_are_nested_whole_classes_of_about_that_size():
    smaller = ol.Range("AA")
    for percent in (0.01, 1, 2.5, 10, 15, 50, 99):
        hands = ol.Range(f"{percent}%")
        assert abs(len(hands) - 13.26 * percent) <= 6
        assert smaller in hands
        assert weights(hands) == spelt_out(" ".join(hands.to_frame()["hand"]))
        assert "%" not in str(hands)
        smaller = hands


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("T9s+", r"'T9s\+'.*'T9s' or 'T9s-AKs'"),
        ("T9s+,JTs-AKs:0.5", "'T9s' or 'T9s-AKs'"),
        ("QQ+,KK:0.5", "'KK:0.5' at character 5.*one weight"),
        ("KK:0,QQ+", "one weight"),
        ("0.5(AKs:0.5)", "one weight"),
        ("AKs:50", "'AKs:50'.*'50%'"),
        ("AKs:101%", "above 1"),
        ("AKs:-0.5", "'AKs:-0.5'"),
        ("AKs:nan", "'AKs:nan'"),
        ("AKs:", "needs a weight"),
        ("AKs:1e-999", "too small"),
        ("AA,KK:0,55", "decimal comma"),
        ("AKs 50%", "a weight or the top hands"),
        ("AxKx", "'AxKx'.*'AKs'.*'AKo'"),
        ("AAs", "'AAs'.*Write 'AA'"),
        ("75: AQs", "'75: AQs'.*'AQs:0.75'"),
        ("", "empty"),
        (" , ", "empty"),
        ("AA:0", "empty"),
        ("QQ+,broadway,22", "'broadway' at character 5.*such as"),
        ("QQ+,\nAKs,AQz,\n22", "'AQz' at line 2, character 5"),
        ("1hKs", "'1hKs'"),
        ("hTKs", "'hTKs'"),
        ("Th10♥", "twice"),
        ("As", "not two cards"),
        ("AsKsQs", "not two cards"),
        ("A5s-K2s", "not a run"),
        ("A5s-A2o", "not a run"),
        ("22-A2", "not a run"),
        ("22-", "out of place"),
        ("0%", "above 0%"),
        ("101%", "at most 100%"),
        ("[50]AKs", "never closed"),
        ("[50]AKs[/25]", "no matching opening"),
        ("AKs)", "no matching opening"),
        pytest.param("AA," * MAX_LENGTH, "200,000 characters", id="too long"),
        (None, "not None"),
        (0.15, "not 0.15"),
        (["As"], "1 card"),
    ],
)
def test_a_refusal_points_at_the_term_and_gives_a_hint(text, message):
    with pytest.raises(ol.InputError, match=message):
        ol.Range(text)


PIECES = [
    *"AKT92sohxX+-:%,;()[]/.* \n015e♠ſİ٣²",
    *("AKs", "QQ", "T9s", "AsKs", "10", "0.5", "[50]", "[/50]", "random", "1e999999999999999999"),
]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_garbage_gives_a_sound_range_or_an_input_error(text):
    try:
        hands = ol.Range(text)
    except ol.InputError:
        return
    assert 0 < hands.weight <= len(hands) <= 1326
    assert ol.Range(str(hands)) == hands


@given(weight_tables())
def test_text_parses_back_to_the_same_range(table):
    hands = ol.Range(typed(table))
    assert weights(str(hands)) == table
    assert pickle.loads(pickle.dumps(hands)) == hands
    assert hash(ol.Range(str(hands))) == hash(hands)


@pytest.mark.parametrize(
    "text", ["QQ+,AKs:0.5", "55-22,A5s-A2s,KTo+", "AsKs", "random", "random:0.25"]
)
def test_text_is_compact(text):
    assert str(ol.Range(typed(weights(text)))) == text


@settings(max_examples=30)
@given(weight_tables(), weight_tables())
def test_set_operations_work_combo_by_combo(one, other):
    hands = ol.Range(typed(one))
    for operation, rule in [
        (hands.__or__, max),
        (hands.__and__, min),
        (hands.__sub__, lambda left, right: left - right),
    ]:
        combined = {combo: rule(one.get(combo, 0), other.get(combo, 0)) for combo in one | other}
        if kept := {combo: weight for combo, weight in combined.items() if weight > 0}:
            assert weights(operation(typed(other))) == kept
        else:
            with pytest.raises(ol.InputError, match="no hands"):
                operation(typed(other))
    assert (typed(other) in hands) == (other.keys() <= one.keys())
    assert weights(hands) == one


def test_removing_cards():
    assert weights(ol.Range("AA:0.5,AKs").without("As Ah Kd")) == {"AdAc": 0.5, "AcKc": 1}
    with pytest.raises(ol.InputError, match="no hands"):
        ol.Range("AA").without("AsAhAd")


def test_the_frame_names_each_combo_and_its_class():
    frame = ol.Range("random").to_frame()
    assert frame.groupby("hand")["combo"].agg(set).to_dict() == {
        name: set(combos) for name, combos in CLASSES.items()
    }


@pytest.mark.parametrize(
    "text",
    [
        "AA, AKs (50%)",
        "AKs(50%)",
        "77(50%)",
        "AKs [50%]",
        "(AKs,QQ) 50%",
        "A5 {50%}",
        "AKs (0.5)",
        "(AKs,QQ)50%",
        "AA,AKs=50%",
        "50% AKs",
    ],
)
def test_a_weight_after_a_hand_is_never_read_as_the_top_hands(text):
    with pytest.raises(ol.InputError):
        ol.Range(text)


def test_piosolvers_list_of_weights_is_read():
    assert ol.Range(" ".join(["0.5", "0", "0", "1", *["0"] * 1321, "1"])) == ol.Range(
        "2d2c:0.5,2s2c,AsAh"
    )
    assert ol.Range("0 " * 1320 + "1 " * 6) == ol.Range("AA")
    with pytest.raises(ol.InputError, match="1,326 numbers"):
        ol.Range("0 0 1")


@pytest.mark.parametrize("scale", ["", "e-200"])
def test_taking_away_all_the_parts_of_a_weight_leaves_nothing(scale):
    for part in range(1, 100):
        left = ol.Range(f"AA:1{scale},KK") - f"AA:{part / 100}{scale}"
        assert left - f"AA:{(100 - part) / 100}{scale}" == ol.Range("KK")
