"""The OpenAPI document, read from the handlers' signatures and docstrings.

Litestar's own generator is not used: it cannot give a view one shape for each game, nor tell a struct as sent from the
same struct as answered.
"""

import re
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from inspect import getdoc
from typing import Any, get_args, get_origin

from litestar import Response
from litestar.params import HeaderParameter
from msgspec import NODEFAULT, structs

from threerows_api.routes.routing import JSON_LINES, JsonFile, JsonLines, Route, RouteGroup
from threerows_domain.refusal import Code
from threerows_protocol.bodies import Problem
from threerows_protocol.codes import STATUSES
from threerows_protocol.specs.schemas import Schema, Schemas

_DESCRIPTION = """\
Three-row poker games over HTTP. `Authorization: Bearer TOKEN` says who you are; without it you are a spectator.

Seats and rows count from 0, hands and `seq` from 1. Times are Unix milliseconds. A card is its rank, one of
`23456789TJQKA`, then its suit, one of `cdhs`: `Ah`, `Td`, `7c`. HEAD works wherever GET does. Later servers may add
fields, event types, games and codes: ignore those that you do not know."""

_SECURITY: dict[str, list[Schema]] = {"required": [{"token": []}], "optional": [{}, {"token": []}], "unused": []}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}


def document(groups: Sequence[RouteGroup]) -> dict[str, Any]:
    """Every HTTP route, as OpenAPI 3.1."""
    schemas = Schemas()
    paths: dict[str, Schema] = {}
    for group in groups:
        for route in group.routes:
            operations = paths.setdefault(route.path.replace(":str}", "}"), {})
            operations[route.method.lower()] = {"tags": [group.tag], **_operation(route, schemas)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Three Rows", "version": "1", "description": _DESCRIPTION},
        "tags": [{"name": tag} for tag in dict.fromkeys(group.tag for group in groups)],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(schemas.named.items())),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, schemas: Schemas) -> Schema:
    summary, _, description = (getdoc(route.function) or "").partition("\n\n")
    operation: Schema = {"operationId": route.operation_id, "summary": summary.removesuffix(".")}
    if description:
        operation["description"] = description
    operation |= {"security": _SECURITY[route.token], "parameters": list(_parameters(route, schemas))}
    if route.body:
        content = {"application/json": {"schema": schemas.request(route.body), "example": route.example}}
        operation["requestBody"] = {"required": True, "content": content}
    if route.upload:
        file = {"schema": {"type": "string", "format": "binary"}}
        operation["requestBody"] = {"required": True, "content": {"application/octet-stream": file}}
    return operation | {"responses": _answers(route, schemas) | _problems(route, schemas)}


def _parameters(route: Route, schemas: Schemas) -> Iterator[Schema]:
    for noun, name in re.findall(r"([\w-]+?)s?/\{(\w+)", route.path):
        yield _parameter(name, "path", True, f"The {noun}'s id.", {"type": "string", "minLength": 1})
    for field in structs.fields(route.query) if route.query else ():
        schema = schemas.parameter(field.type, field.name)
        required, description = schema.pop("x-required", field.required), schema.pop("description", "")
        default = {} if field.default in (None, NODEFAULT) else {"default": field.default}
        yield _parameter(field.encode_name, "query", required, description, schema | default)
    for annotation in route.annotations.values():
        for header in getattr(annotation, "__metadata__", ()):
            if isinstance(header, HeaderParameter):
                schema = {"type": "string", **(header.schema_extra or {})}
                yield _parameter(header.name or "", "header", False, header.description or "", schema)


def _parameter(name: str, location: str, required: bool, description: str, schema: Schema) -> Schema:
    return {"name": name, "in": location, "required": required, "description": description, "schema": schema}


def _answers(route: Route, schemas: Schemas) -> dict[str, Schema]:
    status, phrase, kind = str(route.status), HTTPStatus(route.status).phrase, route.annotations["return"]
    if get_origin(kind) is JsonLines:
        lines = {"schema": {"type": "string"}, "x-itemSchema": schemas.answer(get_args(kind)[0])}
        return {status: {"description": "One JSON value a line.", "content": {JSON_LINES: lines}}}
    if route.status == HTTPStatus.NO_CONTENT:
        return {status: {"description": phrase}}
    if route.media_type != "application/json":
        return {status: _response(phrase, {"type": "string"}, route.media_type)}
    if get_origin(kind) in (Response, JsonFile):
        (kind,) = get_args(kind)
    if route.pending is None:
        return {status: _response(phrase, schemas.answer(kind))}
    (done,) = set(get_args(kind)) - {route.pending}
    pending = _response("Being worked out. Ask again.", schemas.answer(route.pending)) | {"headers": _RETRY_AFTER}
    return {status: _response(phrase, schemas.answer(done)), "202": pending}


def _problems(route: Route, schemas: Schemas) -> dict[str, Schema]:
    codes: set[Code] = set(route.refusals)
    if route.token != "unused":
        codes |= {"bad_request", "unauthorized", "rate_limited", "unavailable"}
    if route.for_moderators or "all" in getattr(route.query, "__struct_fields__", ()):
        codes.add("not_moderator")
    if route.for_moderators:
        codes |= {"not_offered", "wrong_status", "damaged"} if route.method != "GET" else set()
    if "{" in route.path:
        codes.add("not_found")
    if route.path.startswith(("/v1/tables", "/v1/tournaments")) and ("{" in route.path or route.body):
        codes.add("damaged")
    if route.body or route.upload:
        codes.add("too_large")
    problems = {}
    for status in sorted({STATUSES[code] for code in codes}):
        names = ", ".join(f"`{code}`" for code in STATUSES if code in codes and STATUSES[code] == status)
        problems[str(status)] = _response(names, schemas.answer(Problem), "application/problem+json")
        if status in (429, 503):
            problems[str(status)]["headers"] = _RETRY_AFTER
    return problems


def _response(description: str, schema: Schema, media_type: str = "application/json") -> Schema:
    return {"description": description, "content": {media_type: {"schema": schema}}}
