import base64
import json

import httpx
import pytest
import schemathesis
from conftest import ROOT
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import HARD
from starlette.testclient import TestClient

from qrkit import Theory
from qrkit.pipeline import Pipeline
from qrkit.server import app

FORM = "qrel(speed, lower, a) -> qrel(friction, higher, a)"


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server, timeout=120, trust_env=False) as shared:
        yield shared


def test_the_json_is_the_commands(client, cli):
    for route, body, flags in [
        ("solve", {"lf": FORM}, ["--lf", FORM]),
        ("whatif", {"more": ["speed"]}, ["--more", "speed"]),
    ]:
        assert client.post(f"/api/{route}", json=body).json() == json.loads(cli(route, *flags, "--json").stdout) | {
            "svg": None
        }


@pytest.mark.parametrize(
    "about",
    [
        {"theory": str(ROOT / "theories/friction.qr")},
        {"theory": "../theories/friction.qr"},
        {"theory_text": 'include "examples/market.qr"'},
    ],
)
def test_no_request_names_a_file(client, about):
    reply = client.post("/api/check", json=about)
    assert reply.status_code == 400 and "bundled" in reply.json()["reason"]


@pytest.mark.parametrize(
    ("request_parts", "code"),
    [
        ({"content": b"{", "headers": {"content-type": "application/json"}}, 422),
        ({"json": {"lf": 3}}, 422),
        ({"json": {"lf": "qrel("}}, 400),
        ({"json": {"lf": "x" * 2_000_001}}, 413),
        ({"json": {"lf": FORM}, "headers": {"host": "elsewhere.example"}}, 400),
    ],
)
def test_a_bad_request_gets_json_and_the_next_is_served(client, request_parts, code):
    reply = client.post("/api/solve", **request_parts)
    assert (reply.status_code, reply.json()["status"]) == (code, "error")
    assert client.get("/health").json() == {"status": "ok"}


def test_an_upload_reports_its_warnings(client):
    reply = client.post(
        "/api/convert", json={"name": "m.csv", "content": base64.b64encode(b"from,to\na,b").decode()}
    ).json()
    assert reply["theory_text"] == "q?(a, b)\n" and "1 unmarked" in reply["warnings"][0]


def test_busy_and_out_of_time(monkeypatch):
    with TestClient(app.create_app(Pipeline("ccg", time_limit=0.02)), base_url="http://localhost") as local:
        assert (
            local.post("/api/whatif", json={"theory_text": str(Theory.from_links(HARD)), "more": ["start"]}).status_code
            == 408
        )
        monkeypatch.setattr(app, "MOST_WAITING", 0)
        reply = local.post("/api/solve", json={"lf": FORM})
        assert (reply.status_code, reply.json()["status"]) == (503, "busy")


def test_a_port_in_use(server, cli):
    done = cli("serve", "--port", httpx.URL(server).port)
    assert done.returncode == 2 and "already in use" in done.stderr


@pytest.fixture(scope="module")
def description(server):
    return schemathesis.openapi.from_url(f"{server}openapi.json")


@pytest.mark.parametrize("route", ["solve", "whatif", "explain", "check", "loops", "convert", "draft"])
@settings(max_examples=settings.default.max_examples // 10, suppress_health_check=list(HealthCheck))
@given(drawn=st.data(), mode=st.sampled_from(schemathesis.GenerationMode))
def test_fuzzing_finds_no_server_error(description, route, drawn, mode):
    case = drawn.draw(description[f"/api/{route}"]["POST"].as_strategy(generation_mode=mode))
    response = case.call(timeout=120)
    assert response.status_code < 500
    case.operation.validate_response(response)
