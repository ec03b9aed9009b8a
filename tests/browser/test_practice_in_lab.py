"""A hand of practice, clicked through in JupyterLab."""

import oddslib as ol


def test_a_hand_of_shrinkage_is_played_judged_and_saved(lab):
    table = "ol.Rules('shrinkage'), strategies=['caller,name=<b>Bo</b>'], players=2, seed=1"
    lab.run(f"import oddslib as ol; ol.practice({table})")
    lab.find(".practice .heading", "Hand 1")
    assert "<b>Bo</b>" in lab.texts(".practice .seats td")
    assert (len(lab.texts(".seats .you .card")), len(lab.texts(".seats .card.back"))) == (5, 4)

    lab.click(".practice button", "Hint")
    assert len(lab.texts(".practice .hint tr")) == 6
    lab.click(".practice button", "Best")
    assert "best" in lab.find(".practice .verdict", "Discard").text

    lab.find(".practice [name=amount]").send_keys("lots\n")
    lab.find(".oddslib .message", "'lots' cannot be played here")
    lab.find(".practice [name=amount]").send_keys("3.5bb\n")
    lab.find(".practice .verdict", "Raise 7")
    for action in ["discard", "check", "discard", "check", "check"]:
        assert lab.texts(".seats .card.back")
        lab.click(".practice .action", action)
    assert len(lab.texts(".practice .verdict")) == 7
    assert len(lab.texts(".practice .board .card")) == 5
    assert "7 chips" in lab.find(".practice .result").text

    lab.click(".practice button", "Save")
    lab.find(".practice .summary", "'session.phhs' has 1 hand.")
    assert ol.review(lab.folder / "session.phhs").loc[0, ["player", "hands"]].tolist() == ["You", 1]
    lab.click(".practice button", "Next hand")
    lab.find(".practice .heading", "Hand 2")
