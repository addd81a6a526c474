"""What the saliency service finds on a page, and the binary form in which the gateway and gaze service get it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
import safetensors.numpy
from pydantic import Field
from safetensors import SafetensorError

from pagesight.api.base import Reply
from pagesight.arrays import Array, Floats
from pagesight.attention.screens import Scroll
from pagesight.errors import InvalidInput

MEDIA_TYPE = "application/octet-stream"
MAP_DECIMALS = 10  # keeps three digits of a cell on the longest page, and halves the JSON
Extent = Annotated[float, Field(ge=1e-3, le=1e10)]


class _Header(Reply):
    format: Literal[1] = 1
    width: Extent
    height: Extent
    screen_height: Extent


@dataclass(frozen=True, eq=False)
class Survey:
    scroll: Scroll
    framed_maps: Floats
    """(screens, rows, columns) on the fixed 16:9 grid. Each sums to 1 and is zero on the bars."""
    thumbnails: Array
    """(screens, height, width, 3) uint8, in the same frame."""
    page_map: Floats
    """(rows, columns) over the whole page; sums to 1."""
    models: dict[str, str]

    @cached_property
    def maps(self) -> Floats:
        """(screens, rows, columns) without the bars."""
        return self.framed_maps[:, *self.scroll.frame(self.framed_maps.shape[1:])]

    @property
    def page_fields(self) -> dict[str, Any]:
        """The fields of a `PageReply`, as JSON values."""
        return {
            "models": self.models,
            "width": max(1, round(self.scroll.width)),
            "height": max(1, round(self.scroll.height)),
            "screens": [screen.model_dump() for screen in self.scroll.screens],
        }

    @property
    def reply_map(self) -> Floats:
        exact = self.page_map.astype(np.float64)
        return np.asarray((exact / exact.sum()).round(MAP_DECIMALS))

    def pack(self) -> bytes:
        """A safetensors file."""
        header = _Header(models=self.models, **vars(self.scroll)).model_dump_json().encode()
        arrays = {
            "header": np.frombuffer(header, np.uint8),
            "maps": self.framed_maps,
            "thumbnails": self.thumbnails,
            "page_map": self.page_map,
        }
        return safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        try:
            arrays = safetensors.numpy.load(data)
            header = _Header.model_validate_json(arrays["header"].tobytes())
            scroll = Scroll.of(header.width, header.height, header.screen_height)
            survey = cls(scroll, arrays["maps"], arrays["thumbnails"], arrays["page_map"], header.models)
            survey._check()
        except (SafetensorError, KeyError, ValueError) as error:
            detail = f"The body is not a survey: {error}"
            raise InvalidInput(detail, code="unreadable_survey", fix="Send the reply of /v1/surveys.") from None
        return survey

    def _check(self) -> None:
        maps, thumbnails = self.framed_maps, self.thumbnails
        if maps.ndim != 3 or len(maps) != self.scroll.count or not maps.size:
            raise ValueError("it needs one map for each screen")
        if not ((maps >= 0).all() and np.allclose(self.maps.sum((1, 2)), 1, atol=1e-3)):
            raise ValueError("its maps are not probabilities")
        if thumbnails.dtype != np.uint8 or thumbnails.shape[::3] != (len(maps), 3) or not thumbnails.size:
            raise ValueError("it needs one RGB thumbnail for each screen")
