"""One layout job, by the method and in the mode that it asks for."""

from collections.abc import Callable

import numpy as np

from pagesight.api.layouts import Layout, LayoutJob
from pagesight.arrays import Floats
from pagesight.design import ROOT, Canvas, Design, Element
from pagesight.errors import CannotFit
from pagesight.layout import flex
from pagesight.layout.energies import by_name
from pagesight.layout.generate.habits import Habits
from pagesight.layout.generate.prior import Prior
from pagesight.layout.generate.scope import rearrange
from pagesight.layout.generate.search import Search
from pagesight.layout.generate.shapes import font_of, source_width
from pagesight.layout.generate.spacing import PAGE_END_PX
from pagesight.layout.generate.widen import is_narrow_page, loosened, restored
from pagesight.layout.paper.method import optimise
from pagesight.layout.problem import Problem
from pagesight.layout.repair import repair
from pagesight.layout.styles import Style
from pagesight.layout.tidy import tidy
from pagesight.layout.tidy.beliefs import SnapPrior


class Suggester:
    def __init__(self, prior: Prior, snap_prior: SnapPrior, default_style: Style) -> None:
        self.prior, self.snap_prior, self.default_style = prior, snap_prior, default_style

    def warm_up(self) -> None:
        """Load the fonts and the solver, so that the first request does not."""
        elements = [Element(id=label, label=label, text="PageSight") for label in ("text", "button")]
        problem = Problem.build(Design(canvas=Canvas(width=800), elements=elements))
        describe(Search(self.prior, self.default_style, Habits()).run([(problem, 1)], 1, 0)[0], self.default_style)

    def suggest(self, job: LayoutJob, check: Callable[[], None] = lambda: None) -> list[Layout]:
        """Valid layouts, best first. `check` is called between steps and may raise to stop the work."""
        job.design.require((name for name in job.scope or () if name != ROOT), "scope")
        style = self.default_style if job.style is None else Style.from_wire(job.style)
        problem = Problem.build(job.design, job.readings[0])
        if not len(problem):
            designs = [problem.design(problem.boxes)]
        elif job.method == "paper":
            designs = [problem.design(*found) for found in optimise(problem, style, job, check, job.fonts)]
        elif job.mode == "tidy":
            designs = [_tidied(problem, boxes) for boxes in tidy(problem, job, self.snap_prior)]
        else:
            designs = self._generate(job, problem, style, check)
        return [describe(design, style) for design in designs]

    def _generate(self, job: LayoutJob, problem: Problem, style: Style, check: Callable[[], None]) -> list[Design]:
        habits = Habits() if job.style is None else Habits.of(style.references, self.prior)
        reach = None if job.max_change is None else job.max_change * problem.canvas.width
        search = Search(self.prior, style, habits, job.fonts, reach, check)
        scope = problem.in_scope(job.scope)
        try:
            if not scope.all():
                return rearrange(search, problem, scope, job.count, job.seed)
            if reach is None and is_narrow_page(problem):
                return [restored(page, problem) for page in search.run([(loosened(problem), 1)], job.count, job.seed)]
            readings = [(Problem.build(job.design, reading), reading.probability) for reading in job.readings]
            return search.run(readings, job.count, job.seed)
        except CannotFit:
            if np.isnan(problem.boxes).any() or (source_width(problem) or 0) > problem.canvas.width:
                raise
            # The page as it is may be the only arrangement that fits.
            return [_tidied(problem, repair(problem, problem.boxes, reach=reach))]


def _tidied(problem: Problem, boxes: Floats) -> Design:
    """Fonts stay as they are. A page that grows ends as far below its content as it starts above it."""
    height = problem.canvas.height or problem.height(boxes) + float(np.clip(boxes[:, 1].min(), 0, PAGE_END_PX))
    return problem.design(boxes, np.array([font_of(element) for element in problem.elements]), height)


def describe(design: Design, style: Style) -> Layout:
    """A finished design with its energies and its rows and columns."""
    problem = Problem.build(design)
    energy = style.energy(problem)
    terms = energy.terms(problem.boxes[None])[0]
    return Layout(
        canvas=design.canvas,
        elements=design.elements,
        energy=round(float(energy.total(terms)), 5),
        energies=by_name(terms),
        structure=flex.structure(design),
    )
