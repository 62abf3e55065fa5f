"""The OpenAPI document."""

from http import HTTPStatus
from typing import Any

from threerows_domain.refusal import Code
from threerows_protocol.bodies import Analysis, Problem, State
from threerows_protocol.codes import STATUSES
from threerows_protocol.specs.operations import (
    DOCUMENT,
    LOG,
    OPERATIONS,
    PAGE,
    RESULT,
    SCORE_REQUEST,
    Operation,
    Parameter,
)
from threerows_protocol.specs.schemas import Schema, Schemas

_DESCRIPTION = """\
East-West and Chinese Poker over HTTP. `Authorization: Bearer TOKEN` says who you are; without it you are a spectator.

Seats and rows count from 0, hands and `seq` from 1. Times are Unix milliseconds. Later servers may add fields, event
types, games and codes: ignore those that you do not know."""

_SECURITY: dict[str, list[Schema]] = {"required": [{"token": []}], "optional": [{}, {"token": []}], "unused": []}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}


def openapi() -> dict[str, Any]:
    """Every HTTP route, as OpenAPI 3.1."""
    schemas = Schemas()
    paths: dict[str, Schema] = {}
    for tag, operations in OPERATIONS.items():
        for operation in operations:
            method, path = operation.route.split()
            paths.setdefault(path, {})[method.lower()] = {"tags": [tag], **_operation(operation, schemas)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Three Rows", "version": "1", "description": _DESCRIPTION},
        "tags": [{"name": tag} for tag in OPERATIONS],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(schemas.named.items())),
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(operation: Operation, schemas: Schemas) -> Schema:
    parameters = [_parameter(parameter, schemas) for parameter in operation.parameters]
    if "{id}" in operation.route:
        whose = "The player's id." if "/players/" in operation.route else "The table's id."
        schema = {"type": "string", "minLength": 1}
        parameters.insert(0, {"name": "id", "in": "path", "required": True, "description": whose, "schema": schema})
    described: Schema = {"operationId": operation.id, "summary": operation.summary}
    if operation.description:
        described["description"] = operation.description
    described |= {"security": _SECURITY[operation.token], "parameters": parameters}
    if operation.body:
        body = schemas.score_request() if operation.body == SCORE_REQUEST else schemas.request(operation.body)
        content = {"application/json": {"schema": body, "example": operation.example}}
        described["requestBody"] = {"required": True, "content": content}
    return described | {"responses": _answers(operation, schemas) | _problems(operation, schemas)}


def _parameter(parameter: Parameter, schemas: Schemas) -> Schema:
    default = {} if parameter.default is None else {"default": parameter.default}
    return {
        "name": parameter.name,
        "in": parameter.place,
        "required": parameter.required,
        "description": parameter.description,
        "schema": schemas.request(parameter.kind) | default,
    }


def _answers(operation: Operation, schemas: Schemas) -> dict[str, Schema]:
    status, answer = str(operation.status), operation.answer
    if answer is LOG:
        line = {"schema": {"type": "string"}, "x-itemSchema": schemas.answer(LOG)}
        return {status: {"description": "One event a line.", "content": {"application/x-ndjson": line}}}
    if answer == PAGE:
        return {status: _response("A page that needs no other host.", {"type": "string"}, "text/html")}
    if answer == DOCUMENT:
        return {status: _response("The document.", {"type": "object"})}
    schema = schemas.result() if answer == RESULT else schemas.answer(answer)
    answers = {status: _response(HTTPStatus(operation.status).phrase, schema)}
    if answer is Analysis:
        answers["202"] = _response("Being worked out. Ask again.", schemas.answer(State)) | {"headers": _RETRY_AFTER}
    return answers


def _problems(operation: Operation, schemas: Schemas) -> dict[str, Schema]:
    codes: set[Code] = set(operation.refusals)
    if "/v1/" in operation.route:
        codes |= {"bad_request", "unauthorized", "rate_limited", "unavailable"}
    if "{id}" in operation.route:
        codes.add("not_found")
    if operation.body:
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
