import numpy as np
import pytest
from pagesight.api.goals import Goals
from pagesight.design import Design
from pagesight.layout.problem import Problem
from pagesight.steering.craft import Craft
from pagesight.steering.sight import Sight, followed, followed_smoothly
from pagesight.steering.wording import nothing_better

NEVER = np.inf


def test_following_needs_every_look_and_each_after_the_last():
    in_order, swapped, unfinished, at_once = (1, 2, 3), (2, 1, 3), (1, 2, NEVER), (1, 1, 3)
    assert followed(np.array([in_order, swapped, unfinished, at_once]).T) == 0.25


def test_the_smooth_estimate_mixes_viewers_looks():
    """Of the eight ways to take one time from each row, only 1 < 2 < 4 and 1 < 3 < 4 rise."""
    assert followed_smoothly(np.array([[1, 5], [2, 3], [NEVER, 4]])) == pytest.approx(2 / 8)


def test_a_larger_share_below_the_first_screen_is_not_a_gain():
    goals = Goals(focus=["cta"])
    assert Sight({"cta": 1}, {"cta": 0.08}, {}).score(goals) < Sight({"cta": 0}, {"cta": 0.04}, {}).score(goals)


def test_a_sequence_can_run_down_the_page_but_not_up():
    sight = Sight({"top": 0, "end": 1}, {}, {"top": np.array([4000.0]), "end": np.array([100.0])})
    orders = (["top", "end"], ["end", "top"])
    assert [sight.figures(Goals(sequence=order)).sequence_followed for order in orders] == [1, 0]
    assert "from 'end' on screen 1 up to 'top' on screen 0" in nothing_better(Goals(sequence=orders[1]), sight)


@pytest.mark.parametrize(
    ("second", "as_good"),
    [((20, 90, 80, 30), True), ((27, 70, 80, 30), False), ((20, 51, 80, 30), False), ((20, 290, 80, 30), False)],
    ids=["moved", "out-of-line", "touching", "outside"],
)
def test_craft_notices_what_a_change_costs(second, as_good):
    elements = [{"id": name, "label": "text", "text": name} for name in "ab"]
    problem = Problem.build(Design(canvas={"width": 400, "height": 300}, elements=elements))
    before, after = (Craft.of(problem, np.array([(20, 20, 200, 30), box], float)) for box in ((20, 70, 80, 30), second))
    assert after.matches(before) is as_good
