"""The services at work for one goal search: layout makes the candidates, and saliency and gaze watch them."""

from base64 import b64encode
from collections.abc import Sequence

import numpy as np
from pagesight.api.attention import SurveyOptions, ViewingOptions
from pagesight.api.goals import Goals
from pagesight.api.layouts import Layout, LayoutJob
from pagesight.api.variations import Move, Variation, VariationJob, VariationReply
from pagesight.arrays import Floats
from pagesight.attention.analysis.looks import Viewing, shares
from pagesight.attention.analysis.targets import boxes_of
from pagesight.attention.display.pictures import to_png
from pagesight.attention.screens import FRAME_ASPECT, Scroll
from pagesight.attention.survey import Survey
from pagesight.design import ROOT, Box, Design
from pagesight.layout.placed import Placed
from pagesight.render import Renderer
from pagesight.steering.sight import Sight, runs_upwards

from pagesight_gateway.call import Call
from pagesight_gateway.pages import DRAWN_WIDTH_PX, Page

QUICK_FRAME_PX = 640  # no model reads a screen more finely
SEQUENCE_VIEWERS = {False: 128, True: 256}  # in the search and at its end: few viewers follow any one order
STAND_IN = "kept-by-the-gateway"  # the layout service needs to know that there is an image, not what it shows


class ServiceWorkshop:
    def __init__(self, call: Call, job: LayoutJob, goals: Goals, assets: dict[str, bytes]) -> None:
        self.call, self.job, self.goals = call, job, goals
        self.renderer = Renderer(assets, call.settings.limits.image_pixels)
        self.models: dict[str, str] = {}
        """The versions of the attention models that took part."""

    async def vary(self, layout: Layout, recipes: Sequence[Sequence[Move]]) -> list[Variation]:
        job = self.job
        light = [e.model_copy(update={"image": e.image and STAND_IN, "meta": None}) for e in layout.elements]
        request = VariationJob(
            design=Design(canvas=layout.canvas, elements=light),
            recipes=[list(recipe) for recipe in recipes],
            anchors={e.id: e.box for e in job.design.elements if e.box and job.max_change is not None},
            max_change=job.max_change,
            scope=job.scope,
            grows=job.design.canvas.height is None,
            style=job.style,
            fonts={name: b64encode(data) for name, data in job.fonts.items()},
        )
        reply = await self.call.layout.ask("/v1/variations", request, VariationReply)
        kept = {e.id: {"image": e.image, "meta": e.meta} for e in layout.elements}

        def restored(made: Layout) -> Layout:
            return made.model_copy(update={"elements": [e.model_copy(update=kept[e.id]) for e in made.elements]})

        return [Variation(layout=restored(variation.layout), moves=variation.moves) for variation in reply.variations]

    async def watch(self, design: Design, *, final: bool) -> Sight:
        """Only the screens that hold a goal's element are drawn, so a long page costs no more than a short one."""
        placed = Placed.build(design)
        ids = list(placed.elements)
        boxes, page = boxes_of([placed.boxes[name] for name in ids]), placed.boxes[ROOT]
        scroll = Scroll.of(page.width, page.height, design.canvas.viewport_height)
        screens = {name: n for name, n in zip(ids, scroll.screen_of(boxes).tolist(), strict=True) if n >= 0}
        if not (final or self.goals.focus) and runs_upwards(self.goals.sequence, screens):
            return Sight(screens, {}, {})  # no model is needed to tell
        share: dict[str, float] = {}
        first_looks: dict[str, Floats] = {}
        for screen in sorted({screens[name] for name in self.goals.targets if name in screens}):
            here = np.array([screens.get(name) == screen for name in ids])
            names, on_screen = (
                [n for n in ids if screens.get(n) == screen],
                boxes[here] - (0, scroll.tops[screen], 0, 0),
            )
            survey, viewing = await self._watch_screen(design, scroll, screen, final)
            share |= zip(names, shares(survey, 0, on_screen).tolist(), strict=True)
            if viewing:
                first_looks |= zip(names, viewing.looks(0, on_screen)[0], strict=True)
        return Sight(screens, share, first_looks)

    async def _watch_screen(
        self, design: Design, scroll: Scroll, screen: int, final: bool
    ) -> tuple[Survey, Viewing | None]:
        width, height = scroll.width, scroll.screen_height
        region = Box(x=0, y=scroll.tops[screen], width=width, height=height)
        frame = max(width, height * FRAME_ASPECT)
        scale = min(1, DRAWN_WIDTH_PX / width if final else QUICK_FRAME_PX / frame)
        image = await self.call.run("render", lambda: to_png(self.renderer.render(design, scale, region), effort=0))
        page = Page(self.call, image, SurveyOptions(width=width, height=height, viewport_height=max(height, 100)))
        if not (final or self.goals.sequence):
            survey = Survey.unpack(await page.survey())
            self.models |= survey.models
            return survey, None
        limits, viewing = self.call.settings.limits, ViewingOptions()
        viewers = min(SEQUENCE_VIEWERS[final] if self.goals.sequence else viewing.viewers, limits.viewers)
        seed = self.job.seed if final else self.job.seed ^ 1
        survey, gaze = await page.watch(
            ViewingOptions(viewers=viewers, seconds=min(viewing.seconds, limits.seconds), seed=seed)
        )
        self.models |= gaze.models
        return survey, Viewing.of(gaze)
