from typing import Annotated, Literal

import pytest
from fastapi import FastAPI
from pagesight.kit.compatibility import breaking_changes
from pydantic import BaseModel, Field, create_model


class Node(BaseModel):
    children: list["Node"]


def api(request=None, reply=None, path="/v1/x", query=int):
    """A document with one call. A field that is set to None is left out."""
    takes = {"count": (Annotated[int, Field(le=8)], 4), "mode": (Literal["a", "b"], ...), "tree": (Node | None, None)}
    gives = {"ids": (list[str], ...), "level": (Literal["low"], ...), "tree": (Node, ...)}
    asked = create_model("Asked", **{name: field for name, field in (takes | (request or {})).items() if field})
    given = create_model("Given", **{name: field for name, field in (gives | (reply or {})).items() if field})
    app = FastAPI()

    @app.post(path)
    def call(body: asked, page: query) -> given: ...

    return app.openapi()


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"request": {"extra": (int, 0)}},
        {"request": {"count": (Annotated[float, Field(le=9)] | None, 4)}},
        {"request": {"mode": (Literal["a", "b", "c"], "a")}},
        {"reply": {"extra": (int, ...)}},
        {"query": float},
    ],
)
def test_a_looser_request_or_a_richer_reply_is_compatible(change):
    assert breaking_changes(api(), api(**change)) == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"path": "/v1/y"}, "is gone"),
        ({"query": bool}, "parameters.page has another type"),
        ({"request": {"extra": (int, ...)}}, "body.extra is now required"),
        ({"request": {"count": None}}, "body.count is gone"),
        ({"request": {"count": (Annotated[int, Field(le=7)], 4)}}, "body.count has a stricter maximum"),
        ({"request": {"count": (Annotated[int, Field(le=8)], 5)}}, "body.count has another default"),
        ({"request": {"mode": (Literal["a"], ...)}}, "body.mode takes fewer values"),
        ({"request": {"tree": (Node, None)}}, "body.tree has another type"),
        ({"reply": {"ids": None}}, "reply.ids is gone"),
        ({"reply": {"ids": (list[str], [])}}, "reply.ids may now be missing"),
        ({"reply": {"ids": (list[int], ...)}}, "reply.ids[] has another type"),
        ({"reply": {"tree": (Node | None, ...)}}, "reply.tree has another type"),
        ({"reply": {"level": (Literal["low", "high"], ...)}}, "reply.level has new values"),
    ],
)
def test_a_break_is_found_and_named(change, message):
    assert breaking_changes(api(), api(**change)) == [f"POST /v1/x {message}"]
