"""Checking real JSON against the two documents."""

from functools import cache

from jsonschema_rs import Draft202012Validator

from threerows_protocol.specs import asyncapi, openapi

OPENAPI, ASYNCAPI = openapi(), asyncapi()

# The documents leave answers open for later servers. Closed, they also show a field that they forgot.
_SCHEMAS = {
    name: schema | {"additionalProperties": False} if "properties" in schema else schema
    for name, schema in (ASYNCAPI["components"]["schemas"] | OPENAPI["components"]["schemas"]).items()
}


@cache
def validator(name):
    return Draft202012Validator({"$ref": f"#/components/schemas/{name}", "components": {"schemas": _SCHEMAS}})


def check_answer(route, response):
    """An HTTP response has a documented status, and that status's media type, headers and schema."""
    method, path = route.split()
    documented = OPENAPI["paths"][path][method.lower()]["responses"][str(response.status_code)]
    assert all(header in response.headers for header in documented.get("headers", ()))
    content = documented["content"][response.headers["content-type"].partition(";")[0]]
    if "$ref" in content["schema"]:
        validator(content["schema"]["$ref"].rpartition("/")[2]).validate(response.json())
