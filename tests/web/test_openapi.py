"""The schema is true: its examples run, and requests made from it get the answers it describes.

DESCENT_LAB_FUZZ sets the number of requests for each route and method.
"""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from descent_lab.web.server import create_app

app = create_app()
config = schemathesis.Config.from_dict({"seed": 0, "phases": {"coverage": {"enabled": False}}})
schema = schemathesis.openapi.from_asgi("/openapi.json", app, config=config)
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
EXAMPLES = [
    pytest.param(path, example["value"], id=title)
    for path, methods in app.openapi()["paths"].items()
    if (body := methods.get("post", {}).get("requestBody", {}).get("content"))
    for title, example in body.get("application/json", {}).get("examples", {}).items()
]


def test_only_the_public_routes_are_described_and_both_runs_have_examples():
    assert set(app.openapi()["paths"]) == {
        "/trajectory",
        "/fit",
        "/functions",
        "/datasets",
        "/health",
    }
    assert {example.values[0] for example in EXAMPLES} == {"/trajectory", "/fit"}


@pytest.mark.parametrize(("path", "body"), EXAMPLES)
def test_each_example_runs(client, path, body):
    response = client.post(path, json=body)
    assert response.status_code == 200
    assert response.json()["status"] in ("converged", "diverged", "solved", "completed")


@schema.parametrize()
@settings(
    max_examples=int(os.environ.get("DESCENT_LAB_FUZZ", "25")),
    suppress_health_check=list(HealthCheck),
)
def test_no_request_leaves_the_schema(case, monkeypatch):
    # Any request may ask for a minute's work; here each gets a moment.
    brief = property(lambda _: 0.1, lambda *_: None)
    monkeypatch.setattr("descent_lab.web.turns.Turn.seconds", brief, raising=False)
    case.call_and_validate(checks=CHECKS)
