"""Checking real JSON against the two documents."""

from functools import cache

from jsonschema_rs import Draft202012Validator

from threerows_api.endpoints import openapi
from threerows_protocol.specs import asyncapi

OPENAPI, ASYNCAPI = openapi(), asyncapi()


def _strict(node):
    """Closed objects show a field that the documents forgot, and 32-bit bounds a time that is not marked `int64`."""
    if isinstance(node, list):
        return list(map(_strict, node))
    if not isinstance(node, dict):
        return node
    strict = {keyword: _strict(value) for keyword, value in node.items()}
    if node.get("type") == "integer" and node.get("format") != "int64":
        return {"maximum": 2**31 - 1} | strict
    return strict | {"additionalProperties": False} if "properties" in node else strict


_SCHEMAS = _strict(ASYNCAPI["components"]["schemas"] | OPENAPI["components"]["schemas"])


@cache
def validator(name):
    return Draft202012Validator({"$ref": f"#/components/schemas/{name}", "components": {"schemas": _SCHEMAS}})


def check_answer(route, response):
    """An HTTP response has a documented status, and that status's media type, headers and schema."""
    method, path = route.split()
    documented = OPENAPI["paths"][path][method.lower()]["responses"][str(response.status_code)]
    assert all(header in response.headers for header in documented.get("headers", ()))
    if "content" not in documented:
        assert not response.content
        return
    content = documented["content"][response.headers["content-type"].partition(";")[0]]
    if "$ref" in content["schema"]:
        validator(content["schema"]["$ref"].rpartition("/")[2]).validate(response.json())
