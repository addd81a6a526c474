"""The layout service's models, loaded once."""

import gc

from pagesight.kit.service import Service
from pagesight.layout.generate.prior import Prior
from pagesight.layout.references import Library
from pagesight.layout.styles import Style
from pagesight.layout.styles.learning import Learner
from pagesight.layout.suggest import Suggester
from pagesight.layout.tidy.beliefs import SnapPrior

# A search makes many short-lived tuples, and at Python's default of (700, 10, 10) looking for cycles takes a tenth of
# its time. Older objects are looked at as often as by default, or garbage that holds images would pile up.
COLLECTOR_THRESHOLDS = 5_000, 1, 10


class LayoutEngine:
    def __init__(self, service: Service) -> None:
        gc.set_threshold(*COLLECTOR_THRESHOLDS)
        self.style = Style.load(service.model("style"))
        """The default style."""
        self.learner = Learner(self.style)
        self.library = Library(service.model("references"), service.runtime)
        prior = Prior(service.model("layout"), service.runtime)
        self.suggester = Suggester(prior, SnapPrior(service.model("tidy"), service.runtime), self.style)
        self.suggester.warm_up()
