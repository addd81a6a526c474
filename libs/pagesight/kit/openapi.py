"""What every service's OpenAPI document says beyond its routes: the errors, the key and examples."""

from typing import Any

from fastapi import FastAPI
from fastapi.routing import APIRoute

from pagesight.api.example import PAGE
from pagesight.api.problems import MEDIA_TYPE, ProblemDocument

PROBLEM = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/ProblemDocument"}}}
ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "The request is at fault; `field` and `fix` say where and what to do.", "content": PROBLEM},
    "5XX": {"description": "The server cannot answer now; a 503 carries `Retry-After`.", "content": PROBLEM},
}


def operation_id(route: APIRoute) -> str:
    """A name such as `post_trees`, made from the wire alone so that renaming a function changes no contract."""
    words = [part.strip("{}").partition(":")[0] for part in route.path.split("/") if part not in ("", "v1")]
    return "_".join([min(route.methods or {""}).lower(), *words])


def _add_example(operation: dict[str, Any], schemas: dict[str, Any]) -> None:
    """Where a design is all that a call needs, "Try it out" starts from one that works."""
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
    name = body.get("schema", {}).get("$ref", "").rpartition("/")[2]
    if schemas.get(name, {}).get("required") == ["design"]:
        body["example"] = {"design": PAGE}


def complete_document(app: FastAPI) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        components = document["components"]
        components["schemas"]["ProblemDocument"] = ProblemDocument.model_json_schema()
        components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for path, operations in document["paths"].items():
            for operation in operations.values():
                if path.startswith("/v1/"):
                    operation["security"] = [{"key": []}, {}]  # A server on loopback may have no keys.
                _add_example(operation, components["schemas"])
        return document

    app.openapi = openapi  # type: ignore[method-assign]
