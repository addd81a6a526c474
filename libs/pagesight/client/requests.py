"""The shapes of request. A call's keyword arguments, and their types, are the fields of the server's own model."""

import codecs
import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Concatenate, cast
from urllib.parse import quote

from pydantic import BaseModel

from pagesight.api.attention import Region
from pagesight.api.layouts import Layout
from pagesight.client.exchange import Exchange, P, T, checked
from pagesight.design import Design, read_design
from pagesight.errors import InvalidInput

File = bytes | str | os.PathLike[str] | BinaryIO
"""A file's content, its path, or the file opened for binary reading."""
AnyDesign = Design | Layout | Mapping[str, Any]
Part = tuple[str, tuple[str, bytes]]


@dataclass(frozen=True)
class Page:
    """What to predict attention on. With both an image and a design, the design says where the image's elements are."""

    image: File | None = None
    design: AnyDesign | None = None
    areas: Sequence[Region | Mapping[str, Any]] = ()
    """Further boxes to measure, in analyses and comparisons."""

    @property
    def regions(self) -> list[Region]:
        return [checked(Region.model_validate, area) for area in self.areas]

    def parts(self) -> list[Part]:
        parts = [] if self.image is None else [file_part("image", self.image)]
        if self.design is not None:
            design = self.design.design if isinstance(self.design, Layout) else self.design
            text = checked(Design.model_validate, design).model_dump_json(exclude_none=True)
            parts.append(file_part("design", text.encode()))
        if self.areas:
            parts.append(file_part("areas", json.dumps([area.model_dump() for area in self.regions]).encode()))
        return parts


Source = Page | AnyDesign | File


def content_of(file: File) -> bytes:
    if isinstance(file, str | os.PathLike):
        return Path(file).read_bytes()
    content = file.read() if hasattr(file, "read") else file
    if not isinstance(content, bytes):
        raise InvalidInput(
            f"A {type(file).__name__} cannot be sent as a file.",
            fix="Pass a path, the file's bytes, or a file opened with 'rb'.",
        )
    return content


def file_part(name: str, file: File) -> Part:
    return name, (name, content_of(file))


def _page(source: Source) -> Page:
    if isinstance(source, Page):
        return source
    if isinstance(source, Design | Layout | Mapping):
        return Page(design=source)
    content = content_of(source)
    is_json = content.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")  # No image format starts so.
    return Page(design=read_design(content)) if is_json else Page(image=content)


def _query(options: BaseModel) -> dict[str, Any]:
    return options.model_dump(mode="json", exclude_unset=True, exclude_none=True)


def json_call(
    path: str, model: Callable[P, BaseModel], read: Callable[[bytes], T], accept: str = "*/*"
) -> Callable[P, Exchange[T]]:
    """A POST whose body is `model`. Its design may come first without a keyword, and may be a suggested layout."""

    def describe(*args: P.args, **kwargs: P.kwargs) -> Exchange[T]:
        fields = dict(zip(model.model_fields, args, strict=False)) | kwargs  # type: ignore[attr-defined]
        if isinstance(layout := fields.get("design"), Layout):
            fields["design"] = layout.design
        body = checked(cast(Callable[..., BaseModel], model), **fields).model_dump_json(exclude_none=True)
        headers = {"content-type": "application/json", "accept": accept}
        return Exchange("POST", path, read, {"content": body, "headers": headers})

    return describe


def page_call(
    path: str, model: Callable[P, BaseModel], read: Callable[[bytes], T]
) -> Callable[Concatenate[Source, P], Exchange[T]]:
    """A POST of one page, with `model` as its query."""

    def describe(page: Source, /, *args: P.args, **kwargs: P.kwargs) -> Exchange[T]:
        query = _query(checked(model, *args, **kwargs))
        if read is not bytes and query.get("format", "json") != "json":
            raise InvalidInput("This method returns data.", field="format", fix="Use the one that ends in `_file`.")
        return Exchange("POST", path, read, {"files": _page(page).parts(), "params": query})

    return describe


def variants_call(
    path: str, model: Callable[P, BaseModel], read: Callable[[bytes], T]
) -> Callable[Concatenate[Mapping[str, Source], P], Exchange[T]]:
    """A POST of several named pages, with `model` as its query."""

    def describe(variants: Mapping[str, Source], /, *args: P.args, **kwargs: P.kwargs) -> Exchange[T]:
        pages = [_page(source) for source in variants.values()]
        # The server pairs images and designs by position, so a gap would pair the wrong ones.
        if len({(page.image is None, page.design is None) for page in pages}) > 1:
            raise InvalidInput("The variants differ in kind.", fix="Give each an image, each a design, or each both.")
        areas = list({area.id: area for page in pages for area in page.regions}.values())
        parts = [part for page in pages for part in Page(page.image, page.design).parts()] + Page(areas=areas).parts()
        query = _query(checked(model, *args, **kwargs))
        return Exchange("POST", path, read, {"files": parts, "data": {"name": list(variants)}, "params": query})

    return describe


def query_call(path: str, model: Callable[P, BaseModel], read: Callable[[bytes], T]) -> Callable[P, Exchange[T]]:
    """A GET with `model` as its query."""

    def describe(*args: P.args, **kwargs: P.kwargs) -> Exchange[T]:
        return Exchange("GET", path, read, {"params": _query(checked(model, *args, **kwargs))})

    return describe


def plain_call(method: str, path: str, read: Callable[[bytes], T]) -> Callable[[], Exchange[T]]:
    """A call with no arguments."""
    return lambda: Exchange(method, path, read)


def id_call(method: str, path: str, read: Callable[[bytes], T]) -> Callable[[str], Exchange[T]]:
    """A call on one stored object, whose id replaces `{}` in `path` and can never change the rest of it."""
    return lambda name: Exchange(method, path.format(quote(name, safe="").replace(".", "%2E") or "%20"), read)
