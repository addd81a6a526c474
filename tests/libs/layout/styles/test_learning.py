import numpy as np
import pytest
from pagesight.api.styles import StyleJob
from pagesight.design import Design
from pagesight.errors import InvalidInput
from pagesight.layout.energies import TERMS
from pagesight.layout.styles import Style
from pagesight.layout.styles.learning import PRIOR_STRENGTH, Learner, descend, shortfall
from pagesight.models import Model

PRIOR = Style.load(Model.bundled("style"))


def column(left_of):
    elements = [
        {"id": f"private{row}", "label": "text", "parent": "root", "order": row, "text": "Secret", "color": "red"}
        | {"box": {"x": left_of(width), "y": 100 + 90 * row, "width": width, "height": 30}}
        for row, width in enumerate([500, 240, 380, 160, 440])
    ]
    return Design(canvas={"width": 1200, "height": 700}, elements=elements)


@pytest.fixture(scope="module")
def learned():
    learner = Learner(PRIOR)
    pages = {"left": column(lambda width: 100), "centre": column(lambda width: 600 - width / 2)}
    return learner, pages, {name: learner.learn(StyleJob(references=[page])) for name, page in pages.items()}


def test_equations_7_and_8_on_a_worked_case():
    # Under weights (1, 2) the first reference trails its best rival by 0.3 and the second by 0.1.
    advantages = [np.array([[0, 0], [0.5, -0.1], [-0.2, 0.2]]), np.array([[0, 0], [-0.1, 0.1]])]
    value, gradient = shortfall(advantages, np.array([1.0, 2.0]))
    assert value == pytest.approx(0.2)
    assert gradient == pytest.approx([0.2, 0])


def test_descent_stops_where_the_prior_balances_the_gradient():
    beta = descend([np.array([[0, 0], [0.01, 0]])], np.zeros(2), np.zeros(2))
    assert 0.01 * np.exp(beta[0]) == pytest.approx(-PRIOR_STRENGTH * beta[0], rel=0.02)
    assert beta[1] == 0


def test_a_style_takes_up_the_alignment_of_its_references(learned):
    left, centre = (dict(zip(TERMS, style.weights, strict=True)) for style in learned[2].values())
    assert left["align_sibling_left"] / left["align_sibling_x_center"] > (
        centre["align_sibling_left"] / centre["align_sibling_x_center"]
    )
    assert sum(left.values()) == pytest.approx(1)


def test_each_style_prefers_its_own_kind_of_page(learned):
    styles = list(learned[2].values())
    population = np.array([style.references[0].boxes for style in styles])
    for own, style in enumerate(styles):
        energy = style.energy(style.references[0])
        assert energy.total(energy.terms(population)).argmin() == own


def test_the_same_references_are_not_learned_twice(learned):
    learner, pages, styles = learned
    again = learner.learn(StyleJob(references=[pages["left"]]), check=lambda: pytest.fail("it searched again"))
    assert again.weights.tolist() == styles["left"].weights.tolist()


def test_the_wire_form_keeps_geometry_and_nothing_private(learned):
    style = learned[2]["left"]
    wire = style.to_wire()
    assert not any(word in wire.model_dump_json() for word in ("Secret", "private", "#ff0000"))
    back = Style.from_wire(wire)
    np.testing.assert_allclose(back.weights, style.weights, atol=1e-5)
    np.testing.assert_array_equal(back.mask, style.mask)


def test_a_style_with_a_missing_term_is_refused():
    wire = PRIOR.to_wire()
    with pytest.raises(InvalidInput, match="align_fine_x"):
        Style.from_wire(wire.model_copy(update={"weights": {k: 1 for k in TERMS if k != "align_fine_x"}}))
