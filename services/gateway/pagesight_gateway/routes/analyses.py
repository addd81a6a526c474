"""Answers about a page's elements, for one page or for variants side by side."""

from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import APIRouter, File, Form, Query, Response, UploadFile
from pagesight.api.attention import Analysis, AnalysisOptions, PictureName, Region
from pagesight.api.base import Wire
from pagesight.api.comparisons import FEWEST_VARIANTS, MOST_VARIANTS, Comparison, ComparisonOptions, Variant
from pagesight.attention.analysis.comparison import compare
from pagesight.attention.analysis.looks import Viewing
from pagesight.attention.analysis.page import analyse
from pagesight.attention.analysis.targets import list_targets
from pagesight.attention.display.pictures import Pictures
from pagesight.attention.display.report import POLICY, VIEWS, html_report
from pagesight.attention.display.table import elements_csv
from pagesight.design import Design
from pagesight.errors import InvalidInput, PageSightError

from pagesight_gateway.call import Call, CallDep
from pagesight_gateway.pages import Page, file_reply
from pagesight_gateway.uploads import AreasFile, DesignFile, ImageFile, areas_of, design_of, image_of, only_parts

HTML, CSV = "text/html", "text/csv"
LONGEST_NAME = 120

router = APIRouter(tags=["attention"])


@router.post(
    "/v1/analyses",
    response_model=Analysis,
    responses={200: {"content": {HTML: {}, CSV: {}}}},
    dependencies=[only_parts("image", "design", "areas")],
)
async def analyses(
    call: CallDep,
    options: Annotated[AnalysisOptions, Query()],
    image: ImageFile = None,
    design: DesignFile = None,
    areas: AreasFile = None,
) -> Response:
    """The map, the paths, figures for each element and area, scores and findings.

    With both files, the screenshot is what visitors see, and the design says where its elements are.
    """
    options.check(call.settings.limits)
    pictures = {"json": options.pictures, "html": list(VIEWS), "csv": []}[options.format]
    analysis = await _analyse(
        call, await image_of(image), await design_of(call, design), await areas_of(call, areas), options, pictures
    )
    if options.format == "json":
        return await _json(call, analysis)
    names = [PureWindowsPath(getattr(part, "filename", None) or "").stem for part in (image, design)]
    by_name = {(names[0] or names[1] or "page")[:LONGEST_NAME]: analysis}
    if options.format == "csv":
        return file_reply(elements_csv(by_name), CSV, analysis.models)
    reply = file_reply(await call.run("report", html_report, by_name), HTML, analysis.models)
    reply.headers["content-security-policy"] = POLICY
    return reply


@router.post(
    "/v1/comparisons",
    response_model=Comparison,
    dependencies=[only_parts("areas", repeated=("image", "design", "name"))],
)
async def comparisons(
    call: CallDep,
    options: Annotated[ComparisonOptions, Query()],
    image: Annotated[list[UploadFile] | None, File(description="A screenshot of each variant.")] = None,
    design: Annotated[list[UploadFile | str] | None, File(description="One for each variant, or one for all.")] = None,
    name: Annotated[list[str] | None, Form(description="One for each variant; by default A, B and so on.")] = None,
    areas: AreasFile = None,
) -> Response:
    """Two to eight variants side by side, each against the first. Repeat a part once for each variant.

    Elements are matched by id. The areas are measured on every variant.
    """
    options.check(call.settings.limits)
    images, designs = image or [], design or []
    names = _variant_names(len(images), len(designs), name or [])
    regions, variants = await areas_of(call, areas), []
    for index, title in enumerate(names):
        try:
            screenshot = await image_of(images[index]) if images else None
            elements = await design_of(call, designs[index % len(designs)]) if designs else None
            analysis = await _analyse(call, screenshot, elements, regions, options, options.pictures)
        except PageSightError as error:
            error.detail = f"Variant {title}: {error.detail}"
            raise
        variants.append(Variant(name=title, analysis=analysis))
    return await _json(call, await call.run("compare", compare, variants))


async def _analyse(
    call: Call,
    image: bytes | None,
    design: Design | None,
    areas: Sequence[Region],
    options: AnalysisOptions | ComparisonOptions,
    names: Sequence[PictureName],
) -> Analysis:
    targets = await call.run("analyse", list_targets, design, areas)
    page = await Page.open(call, image, design, options)
    survey, gaze = await page.watch(options)
    analysis = await call.run("analyse", analyse, targets, survey, gaze, options.seconds)
    if not names:
        return analysis

    def draw() -> dict[PictureName, str]:
        return Pictures(page.image, call.settings.limits.image_pixels, survey, Viewing.of(gaze)).data_uris(names)

    return analysis.model_copy(update={"pictures": await call.run("pictures", draw)})


async def _json(call: Call, reply: Wire) -> Response:
    """Written on a worker: the reply for a long page has megabytes of numbers."""
    return Response(await call.run("write", reply.model_dump_json, exclude_none=True), media_type="application/json")


def _variant_names(images: int, designs: int, names: list[str]) -> list[str]:
    count = images or designs
    if not FEWEST_VARIANTS <= count <= MOST_VARIANTS:
        raise InvalidInput(
            f"A comparison takes {FEWEST_VARIANTS} to {MOST_VARIANTS} variants, not {count}.",
            code="variant_count",
            field="image" if images else "design",
            fix="Repeat the multipart file `image`, or `design`, once for each variant.",
        )
    if designs not in (0, 1, count):
        fix = "Send a design for each image, in the same order, or one design for all."
        raise InvalidInput(f"There are {images} images but {designs} designs.", field="design", fix=fix)
    if names and (len(names) != count or len({n for n in names if 0 < len(n) <= LONGEST_NAME}) != count):
        fix = f"Give each variant a name of its own, of 1 to {LONGEST_NAME} characters, or give none."
        raise InvalidInput(f"The names do not tell {count} variants apart.", field="name", fix=fix)
    return names or [chr(ord("A") + index) for index in range(count)]
