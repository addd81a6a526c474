"""Walks down one open page and keeps or rejects each screen."""

from dataclasses import dataclass, field

from PIL import Image

from pagesight.capture import pictures
from pagesight.capture.plan import Detail, Plan, Viewport
from pagesight.capture.tab import Measured, Tab
from pagesight.design import Design

MOST_DIFFERENCE = 0.05  # of a screen's area; rules, shadows and text that an edge cuts off stay below it
LEAST_PROGRESS = 0.25  # of a step: the end of a page is kept unless it shows almost nothing new


@dataclass
class Screen:
    top: int
    design: Design
    rejected: str | None = None
    difference: float | None = None
    """The share of the screenshot that the recomposed picture gets wrong."""
    screenshot: bytes | None = None
    images: dict[str, bytes] = field(default_factory=dict)
    """Each element's occlusion-free image. All pictures are WebP."""


async def capture_screens(tab: Tab, plan: Plan, viewport: Viewport) -> list[Screen]:
    await tab.resize(viewport)
    step = viewport.height / plan.stops
    screens: list[Screen] = []
    for stop in range((plan.screens - 1) * plan.stops + 1):
        leading = viewport == plan.viewports[0] and stop % plan.stops == 0
        photograph = plan.detail == Detail.ELEMENTS or (plan.detail == Detail.SCREENSHOTS and leading)
        top = await tab.scroll_to(round(stop * step), draw=photograph or leading or stop == 0)
        if screens and top - screens[-1].top < LEAST_PROGRESS * step:
            break
        screens.append(await _capture_screen(tab, plan, top, photograph=photograph))
    return screens


async def _capture_screen(tab: Tab, plan: Plan, top: int, *, photograph: bool) -> Screen:
    measured = await tab.measure(photographed=plan.detail == Detail.ELEMENTS)
    screen = Screen(top, measured.design, _miscount(len(measured.stack), plan))
    if screen.rejected or not photograph:
        return screen
    screenshot = await tab.screenshot()
    screen.screenshot = pictures.encode(screenshot)
    if pictures.is_blank(screenshot):
        screen.rejected = "blank"
    elif plan.detail == Detail.ELEMENTS:
        await _add_images(tab, screen, measured, screenshot)
    return screen


def _miscount(elements: int, plan: Plan) -> str | None:
    if elements < plan.min_elements:
        return "too few elements" if elements else "blank"
    return "too many elements" if elements > plan.max_elements else None


async def _add_images(tab: Tab, screen: Screen, measured: Measured, screenshot: Image.Image) -> None:
    design = measured.design
    boxes = pictures.boxes_of(design)
    layers = pictures.pack_layers(boxes)
    shots = zip(layers, await tab.isolated(layers), strict=True)
    images = {name: shot.crop(pictures.corners(boxes[name])) for layer, shot in shots for name in layer}
    screen.difference = pictures.difference(pictures.recompose(design, measured.stack, images), screenshot)
    if screen.difference > MOST_DIFFERENCE:
        screen.rejected = "differs from its screenshot"
        return
    screen.images = {name: pictures.encode(image) for name, image in images.items()}
    elements = [
        pictures.with_appearance(e, images[e.id], screen.images[e.id], relabel=e.id in measured.backgrounds)
        for e in design.elements
    ]
    screen.design = design.model_copy(update={"elements": elements})
