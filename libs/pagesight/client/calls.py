"""Every call of the API, written once for both clients."""

from pagesight.api.assets import Asset, AssetList
from pagesight.api.attention import Analysis, AnalysisOptions, GazeOptions, GazeReply, SaliencyOptions, SaliencyReply
from pagesight.api.comparisons import Comparison, ComparisonOptions
from pagesight.api.exports import ExportRequest
from pagesight.api.figma import FigmaImport
from pagesight.api.layouts import LayoutReply, LayoutRequest
from pagesight.api.operations import Purged, ServedModels, Token, TokenRequest
from pagesight.api.references import (
    Reference,
    ReferenceList,
    ReferenceQuery,
    ReferenceUpload,
    SearchReply,
    SearchRequest,
)
from pagesight.api.styles import StoredStyle, StyleList, StyleRequest
from pagesight.api.trees import TreeReply, TreeRequest
from pagesight.client.binding import Once, Streamed
from pagesight.client.exchange import Exchange, parsed
from pagesight.client.requests import (
    File,
    content_of,
    file_part,
    id_call,
    json_call,
    page_call,
    plain_call,
    query_call,
    variants_call,
)


def _nothing(_: bytes) -> None:
    return None


def _upload(file: File) -> Exchange[Asset]:
    return Exchange("POST", "/v1/assets", parsed(Asset), {"files": [file_part("file", file)]})


def _figma(file: File, frame: str | None = None) -> Exchange[FigmaImport]:
    options = {"content": content_of(file), "headers": {"content-type": "application/json"}}
    return Exchange("POST", "/v1/imports/figma", parsed(FigmaImport), options | {"params": frame and {"frame": frame}})


class Calls:
    saliency = Once(page_call("/v1/saliency", SaliencyOptions, parsed(SaliencyReply)))
    """Where visitors look on a page: an image's bytes or path, a `Design`, or a `Page`."""
    saliency_file = Once(page_call("/v1/saliency", SaliencyOptions, bytes))
    """The same as a picture, with `format="heatmap"`, `"overlay"` or `"fog"`."""
    gaze = Once(page_call("/v1/gaze", GazeOptions, parsed(GazeReply)))
    """The paths of simulated viewers' eyes."""
    gaze_file = Once(page_call("/v1/gaze", GazeOptions, bytes))
    """The same as a picture, such as `format="gaze"`."""
    analysis = Once(page_call("/v1/analyses", AnalysisOptions, parsed(Analysis)))
    """The map, paths, scores and findings of a page, and the attention on each element."""
    analysis_file = Once(page_call("/v1/analyses", AnalysisOptions, bytes))
    """The same as a report, with `format="html"` or `"csv"`."""
    comparison = Once(variants_call("/v1/comparisons", ComparisonOptions, parsed(Comparison)))
    """Analyses of pages by name, each set against the first."""

    tree = Once(json_call("/v1/trees", TreeRequest, parsed(TreeReply)))
    """Which element lies inside which."""
    layouts = Once(json_call("/v1/layouts", LayoutRequest, parsed(LayoutReply)))
    """Suggested layouts, best first."""
    stream_layouts = Streamed(json_call("/v1/layouts", LayoutRequest, parsed(LayoutReply), "text/event-stream"))
    """The best layouts so far, again and again. Closing the iterator stops the work."""
    export = Once(json_call("/v1/exports", ExportRequest, bytes))
    """A design as an HTML, SVG or PNG file."""
    import_figma = Once(_figma)
    """A design from one frame of Figma's node JSON, given as bytes or a path."""

    learn_style = Once(json_call("/v1/styles", StyleRequest, parsed(StoredStyle)))
    styles = Once(plain_call("GET", "/v1/styles", parsed(StyleList)))
    style = Once(id_call("GET", "/v1/styles/{}", parsed(StoredStyle)))
    delete_style = Once(id_call("DELETE", "/v1/styles/{}", _nothing))

    search_references = Once(json_call("/v1/references/search", SearchRequest, parsed(SearchReply)))
    add_reference = Once(json_call("/v1/references", ReferenceUpload, parsed(Reference)))
    references = Once(query_call("/v1/references", ReferenceQuery, parsed(ReferenceList)))
    reference = Once(id_call("GET", "/v1/references/{}", parsed(Reference)))
    delete_reference = Once(id_call("DELETE", "/v1/references/{}", _nothing))

    upload_asset = Once(_upload)
    """Store an image or a font, from its bytes or path."""
    assets = Once(plain_call("GET", "/v1/assets", parsed(AssetList)))
    asset = Once(id_call("GET", "/v1/assets/{}", bytes))
    delete_asset = Once(id_call("DELETE", "/v1/assets/{}", _nothing))

    models = Once(plain_call("GET", "/v1/models", parsed(ServedModels)))
    """The models being served, and which services are up."""
    token = Once(json_call("/v1/tokens", TokenRequest, parsed(Token)))
    """A short-lived token to hand to a browser."""
    purge = Once(plain_call("DELETE", "/v1/tenant", parsed(Purged)))
    """Delete all that this tenant has stored."""
