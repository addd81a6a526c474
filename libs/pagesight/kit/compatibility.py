"""Finds the changes between two OpenAPI documents that break a caller of the older one.

A request may become looser, never stricter. A reply may gain fields, but may not lose one or hold a new kind of value.
"""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

# For each bound on a request, the test of (new, old) that makes it stricter.
STRICTER = (
    dict.fromkeys(("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"), operator.gt)
    | dict.fromkeys(("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"), operator.lt)
    | dict.fromkeys(("pattern", "format"), operator.ne)
)


def breaking_changes(old: Json, new: Json) -> list[str]:
    """One line for each break under /v1."""
    request, reply = _Comparison(old, new, is_request=True), _Comparison(old, new, is_request=False)
    found = []
    for path, operations in old["paths"].items():
        for method, before in operations.items() if path.startswith("/v1/") else ():
            name = f"{method.upper()} {path}"
            after = new["paths"].get(path, {}).get(method)
            if after is None:
                found.append(f"{name} is gone")
                continue
            found += request.schemas(_parameters(before), _parameters(after), f"{name} parameters")
            body, new_body = before.get("requestBody", {}), after.get("requestBody", {})
            if new_body.get("required") and not body.get("required"):
                found.append(f"{name} now needs a body")
            found += request.contents(body, new_body, f"{name} body")
            for status, response in before["responses"].items():
                if status not in after["responses"]:
                    found.append(f"{name} no longer answers {status}")
                else:
                    found += reply.contents(response, after["responses"][status], f"{name} reply")
    return list(dict.fromkeys(found))


def _parameters(operation: Json) -> Json:
    """An operation's parameters as the schema of one object."""
    parameters = operation.get("parameters", [])
    return {
        "properties": {parameter["name"]: parameter["schema"] for parameter in parameters},
        "required": [parameter["name"] for parameter in parameters if parameter.get("required")],
    }


def _choices(schema: Json, document: Json) -> list[Json]:
    """The plain schemas that `schema` allows, with references followed."""
    if "$ref" in schema:
        return _choices(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], document)
    options = schema.get("anyOf") or schema.get("oneOf")
    return [choice for option in options for choice in _choices(option, document)] if options else [schema]


def _values(schema: Json) -> list[Any] | None:
    return [schema["const"]] if "const" in schema else schema.get("enum")


def _covers(reader: Json, writer: Json) -> bool:
    kind = reader.get("type")
    return kind in (None, writer.get("type")) or (kind, writer.get("type")) == ("number", "integer")


@dataclass
class _Comparison:
    old: Json
    new: Json
    is_request: bool

    def contents(self, before: Json, after: Json, place: str) -> Iterator[str]:
        for media_type, content in before.get("content", {}).items():
            if media_type not in after.get("content", {}):
                yield f"{place} is no longer {media_type}"
            else:
                yield from self.schemas(
                    content.get("schema", {}), after["content"][media_type].get("schema", {}), place
                )

    def schemas(self, before: Json, after: Json, place: str, inside: tuple[int, ...] = ()) -> Iterator[str]:
        """Whatever the writer may send (the old caller, or the new server), the reader must take."""
        if self.is_request and "default" in before and before["default"] != after.get("default"):
            yield f"{place} has another default"
        olds, news = _choices(before, self.old), _choices(after, self.new)
        for written in olds if self.is_request else news:
            if id(written) in inside:  # A recursive model, being compared further out.
                continue
            readers = [read for read in (news if self.is_request else olds) if _covers(read, written)]
            pairs = [(written, read) if self.is_request else (read, written) for read in readers]
            verdicts = [list(self._plain(*pair, place, (*inside, id(written)))) for pair in pairs]
            yield from min(verdicts, key=len, default=[f"{place} has another type"])

    def _plain(self, before: Json, after: Json, place: str, inside: tuple[int, ...]) -> Iterator[str]:
        written, read = (before, after) if self.is_request else (after, before)
        allowed, sent = _values(read), _values(written)
        if allowed is not None and (sent is None or any(value not in allowed for value in sent)):
            yield f"{place} {'takes fewer' if self.is_request else 'has new'} values"
        for bound, stricter in STRICTER.items() if self.is_request else ():
            if bound in after and (bound not in before or stricter(after[bound], before[bound])):
                yield f"{place} has a stricter {bound}"
        for name in sorted({*read.get("required", ())} - {*written.get("required", ())}):
            if self.is_request or name in after.get("properties", {}):
                yield f"{place}.{name} {'is now required' if self.is_request else 'may now be missing'}"
        for name, schema in before.get("properties", {}).items():
            if name in after.get("properties", {}):
                yield from self.schemas(schema, after["properties"][name], f"{place}.{name}", inside)
            else:
                yield f"{place}.{name} is gone"
        for part in ("items", "additionalProperties"):
            if isinstance(before.get(part), dict) and isinstance(after.get(part), dict):
                yield from self.schemas(before[part], after[part], f"{place}[]", inside)
