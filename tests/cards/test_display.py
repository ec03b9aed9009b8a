import re
from html.parser import HTMLParser

import pytest

import oddslib as ol
from oddslib.cards.combos import CLASS_NAMES
from oddslib.cards.display import cards_html, table_html


class Page(HTMLParser):
    """The tags and text of some HTML, whose tags must nest."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.words, self._open = [], [], []
        self.feed(html)
        assert not self._open

    def handle_starttag(self, tag, attrs):
        self._open.append(tag)
        self.tags.append((tag, dict(attrs)))

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, data):
        self.words.append(data.replace("\ufe0e", ""))


def test_a_hand_value_shows_its_best_five():
    page = Page(ol.evaluate("KsKd7h7c7s2d3c")._repr_html_())
    assert page.words == ["7♠", "7♥", "7♣", "K♠", "K♦", "full house, sevens full of kings"]


def test_each_suit_has_its_own_colour_on_its_own_background():
    styles = [attrs["style"] for _, attrs in Page(cards_html(["As", "Ah", "Ad", "Ac"])).tags]
    assert len({re.search(r";color:(#\w+)", style)[1] for style in styles}) == 4
    assert all("background:#fff" in style for style in styles)


def test_a_range_is_a_grid_with_its_weights():
    page = Page(ol.Range("QQ+,AKs:0.5,7d7c")._repr_html_())
    grid = page.words[1:-1]
    assert tuple(word for word in grid if "%" not in word) == CLASS_NAMES
    assert (grid[grid.index("AKs") + 1], grid[grid.index("77") + 1]) == ("50%", "17%")
    assert page.words[-1] == "23 combos, weighing 21: 1.58% of all hands"
    assert [attrs["title"] for _, attrs in page.tags if "title" in attrs][-1] == "7d7c"


@pytest.mark.parametrize(("weight", "figure"), [("1e-9", "<1%"), ("0.999", ">99%")])
def test_a_weight_is_never_shown_as_none_or_all(weight, figure):
    assert figure in Page(ol.Range(f"AA:{weight}")._repr_html_()).words


def test_a_long_range_has_a_short_heading():
    combos = list(ol.Range("random"))[::2]
    heading = Page(ol.Range(",".join(combos))._repr_html_()).words[0]
    assert len(heading) < 400
    assert heading.endswith("…")


def test_a_hand_shows_the_table_as_it_goes():
    hand = ol.Hand([200, 200, 2000], cards=["AsKs", "7d7c", "2c3d"], board="Kd7s2s9h4c", seed=1)
    assert "K♦" not in Page(hand._repr_html_()).words
    hand.fold()
    hand.raise_to(6)
    hand.call()
    words = Page(hand._repr_html_()).words
    assert words[:5] == ["No-limit hold'em 1/2, flop, pot 12", "K♦", "7♠", "2♠", "seat 0 ◂"]
    assert {"2,000", "button, folded"} <= set(words)
    words = Page(hand.play(["caller"] * 3)._repr_html_()).words
    assert "shows three sevens, wins 12" in words
    assert words[-1] == "The hand is over."


def test_a_shrinkage_hand_shows_who_must_discard():
    words = Page(ol.Hand([50, 50], ol.Rules(game="shrinkage"), seed=1)._repr_html_()).words
    assert sum(word[-1] in "♠♥♦♣" for word in words) == 10
    assert sum("◂" in word for word in words) == 1


def test_text_stays_text():
    text = "<b>&"
    page = Page(table_html(text, [], [([], 1, text)], to_play=0, history=[text], prompt=text))
    assert page.words.count(text) == 4
    assert {tag for tag, _ in page.tags} == {"div", "table", "tr", "td"}
