"""The whole analysis of one page."""

from collections.abc import Sequence

from pagesight.api.attention import Analysis, GazeReply
from pagesight.attention.analysis.elements import measure
from pagesight.attention.analysis.findings import list_findings
from pagesight.attention.analysis.hotspots import find_hotspots
from pagesight.attention.analysis.looks import Viewing
from pagesight.attention.analysis.scores import score_screen
from pagesight.attention.analysis.targets import Target
from pagesight.attention.survey import Survey


def analyse(targets: Sequence[Target], survey: Survey, gaze: GazeReply, seconds: float) -> Analysis:
    """`gaze` holds the viewers who looked at the surveyed page for `seconds`."""
    screens, viewing = range(survey.scroll.count), Viewing.of(gaze)
    elements = measure(targets, survey, viewing, seconds)
    scores = [score_screen(survey, screen) for screen in screens]
    hotspots = [spot for screen in screens for spot in find_hotspots(survey, screen, targets)]
    return Analysis(
        **dict(gaze),
        map=survey.reply_map.tolist(),
        viewers=viewing.fixations.shape[1],
        seconds=seconds,
        scores=scores[0],
        screen_scores=scores,
        hotspots=hotspots,
        elements=elements,
        findings=list_findings(list(zip(targets, elements, strict=True)), scores[0], hotspots, survey.scroll),
    )
