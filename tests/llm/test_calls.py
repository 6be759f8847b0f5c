"""Both adapters over real HTTP, against a server that behaves and one that does not."""

import gzip
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import Literal

import pytest
from pydantic import BaseModel, ConfigDict, Field

import model_server as does
from holdgraph.llm import Client, ModelConfig, Screen, Usage
from model_server import ModelServer

TEXT = "Keep every lease for Quarry Lane. Ask counsel@example.org."
GOOD = {"quote": "every lease", "kind": "contracts", "parts": []}
INVENTED = GOOD | {"quote": "nothing at all"}
KEY = "test-key/0123456789"


class Part(BaseModel):
    title: str = Field("", max_length=10)


class Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")

    quote: str = Field(max_length=2000)
    kind: Literal["contracts", "payroll"]
    parts: list[Part] = Field(max_length=3)


@pytest.fixture(params=["openai", "anthropic"])
def api(request):
    return request.param


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def client(api, server):
    return lambda **given: Client(ModelConfig(**{"name": "m", "api": api, "url": server.url, "backoff": 0} | given))


@pytest.fixture
def ask(client, server):
    def asking(*script, **settings):
        server.script = list(script)
        return call(client(**settings))

    return asking


def call(client):
    sent = client.screen.apply(TEXT)
    return client.call("Read it.", TEXT, Reply, lambda reply: [] if sent.locate(reply.quote) else [f"not in: {TEXT}"])


def test_a_good_reply_is_returned_with_its_bill(ask):
    exchange = ask(does.answer(GOOD), input_price=3, output_price=15)
    assert (exchange.outcome, exchange.value) == ("answered", Reply(**GOOD))
    assert exchange.usage == Usage(1, 100, 20, exchange.attempts[0].usage.latency, 0.0006)
    record = json.loads(json.dumps(exchange.record()))
    assert record["value"] == GOOD
    assert record["attempts"][0]["reply"] == json.dumps(GOOD)
    assert record["prompt"]["text"].startswith("Keep every lease")


def test_cost_is_unknown_without_prices(ask):
    assert ask(does.answer(GOOD)).usage.cost is None


def test_the_request_offers_no_tools_and_needs_no_key(ask, server, api):
    ask(does.answer(GOOD))
    (request,) = server.requests
    own = {
        "openai": {"max_tokens", "response_format"},
        "anthropic": {"max_tokens", "output_config", "system"},
    }
    assert request.body.keys() == {"model", "messages"} | own[api]
    assert not request.headers.keys() & {"authorization", "x-api-key"}
    assert ("anthropic-version" in request.headers) == (api == "anthropic")


def test_the_schema_is_closed_and_holds_only_what_the_api_takes(ask, server, api):
    ask(does.answer(GOOD))
    schema = server.requests[0].schema
    part = schema["$defs"]["Part"]
    assert (part["required"], part["additionalProperties"]) == (["title"], False)
    assert "default" not in part["properties"]["title"]
    assert ("maxItems" in schema["properties"]["parts"]) == (api == "openai")
    assert ("maxLength" in part["properties"]["title"]) == (api == "openai")


def test_a_bound_too_large_for_a_grammar_is_only_described(ask, server):
    assert ask(does.answer(GOOD | {"quote": "x" * 2001})).detail.startswith("quote: String should have at most 2000")
    assert server.requests[0].schema["properties"]["quote"] == {"type": "string", "description": "(maxLength: 2000)"}


def test_a_bare_host_gets_the_version(ask, server):
    assert ask(does.answer(GOOD), url=server.url.removesuffix("/v1")).outcome == "answered"


def test_a_fenced_reply_is_read(ask):
    assert ask(does.answer(f"```json\n{json.dumps(GOOD)}\n```")).outcome == "answered"


def test_a_compressed_reply_is_read(ask):
    def compressed(handler, request):
        handler.send(200, gzip.compress(does.envelope(request, json.dumps(GOOD))), {"Content-Encoding": "gzip"})

    assert ask(compressed).outcome == "answered"


@pytest.mark.parametrize(
    ("step", "outcome", "calls"),
    [
        (does.answer(INVENTED), "invalid", 3),
        (does.answer(GOOD | {"quote": ""}), "invalid", 3),
        (does.answer(GOOD | {"release": True}), "invalid", 3),
        (does.answer(GOOD | {"parts": [{}] * 4}), "invalid", 3),
        (does.answer("Certainly! Here it is."), "invalid", 3),
        (does.answer("[" * 5_000), "invalid", 3),
        (does.answer('{"quote": "\\ud800"}'), "invalid", 3),
        (does.answer(""), "invalid", 1),
        (does.tool_call(GOOD), "invalid", 3),
        (does.answer(GOOD, openai="function_call", anthropic="pause_turn"), "invalid", 3),
        (does.answer(GOOD, openai=None, anthropic=None), "unanswered", 3),
        (does.answer(GOOD, openai="error", anthropic="error"), "unanswered", 3),
        (does.truncated(GOOD), "truncated", 1),
        (does.refusal(), "refused", 1),
        (does.huge(), "unanswered", 1),
        (does.status(200, gzip.compress(b" " * 5_000_000), {"Content-Encoding": "gzip"}), "unanswered", 1),
        (does.status(200, b"<html>Sign in</html>"), "unanswered", 1),
        (does.status(200, b"\xff\xfe\x00"), "unanswered", 1),
        (does.status(200, b'{"choices": [], "content": 7}'), "unanswered", 1),
        (does.status(200, b'{"error": "the model is loading"}'), "unanswered", 3),
        (does.status(200, b'{"object": "error", "code": 400}'), "unanswered", 1),
        (does.status(200, b'{"choices": [{"error": {"code": 502}, "finish_reason": "stop"}]}'), "unanswered", 3),
        (does.error(200, code=400, message="too long"), "unanswered", 1),
        (does.status(400), "unanswered", 1),
        (does.status(401), "unanswered", 1),
        (does.status(503), "unanswered", 3),
        (does.hang_up(), "unanswered", 3),
        (does.hang_up(b"HTTP/1.0 200 OK\r\nContent-Length: 900\r\n\r\n{"), "unanswered", 3),
        (does.hang_up(b"not HTTP\r\n"), "unanswered", 3),
    ],
)
def test_a_bad_reply_yields_nothing_and_is_kept(ask, server, step, outcome, calls):
    exchange = ask(step)
    assert (exchange.value, exchange.outcome) == (None, outcome)
    assert len(server.requests) == len(exchange.attempts) == calls
    assert exchange.detail and all(attempt.faults for attempt in exchange.attempts)
    assert len(json.dumps(exchange.record(), ensure_ascii=False).encode()) < 50_000


@pytest.mark.parametrize("code", [408, 409, 429, 500, 529])
def test_a_passing_status_is_retried(ask, code):
    exchange = ask(does.status(code), does.answer(GOOD))
    assert [(a.status, a.outcome) for a in exchange.attempts] == [(code, "unanswered"), (200, "answered")]


@pytest.mark.parametrize("step", [does.silence(), does.drip(), does.drip(b"HTTP/1.0 200 OK\r\nX-Slow: ")])
def test_a_reply_that_never_ends_is_retried_then_unanswered(ask, step):
    exchange = ask(step, timeout=0.15, retries=1)
    assert (exchange.outcome, len(exchange.attempts)) == ("unanswered", 2)
    assert exchange.detail == "no whole reply within 0.15 s"


@pytest.fixture
def slept(monkeypatch):
    """The pauses, on a clock that only they move."""
    pauses = []
    clock = SimpleNamespace(sleep=pauses.append, monotonic=lambda: sum(pauses))
    for module in "client", "servers":
        monkeypatch.setattr(f"holdgraph.llm.{module}.time", clock)
    return pauses


def test_pauses_double_and_obey_the_server(ask, slept):
    told = [does.status(429, headers={"Retry-After": after}) for after in ("7", "soon", "nan")]
    exchange = ask(does.status(500), *told, does.answer(GOOD), backoff=1, retries=4)
    assert slept == [attempt.waited for attempt in exchange.attempts] == [0, 1, 7, 4, 8]


@pytest.mark.parametrize("after", ["3600", "inf", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_long_pause_ends_the_call(ask, after):
    exchange = ask(does.status(429, headers={"Retry-After": after}), does.answer(GOOD))
    assert (exchange.outcome, len(exchange.attempts)) == ("unanswered", 1)


def test_a_pause_holds_for_the_next_question_and_the_next_client(client, server, slept):
    server.script = [does.status(429, headers={"Retry-After": "30"}), does.answer(GOOD)]
    outcomes = [call(client(retries=0)).outcome for _ in range(3)]
    assert (outcomes, slept) == (["unanswered", "answered", "answered"], [0, 30, 0])


def test_nothing_is_sent_until_a_long_pause_is_over(client, server, slept):
    server.script = [does.status(503, headers={"Retry-After": "3600"}), does.answer(GOOD)]
    asking = client()
    call(asking)
    assert (call(asking).detail, asking.ready) == ("not sent: the server asks for a pause of 3,600 s", False)
    assert len(server.requests) == 1
    slept.append(3600)
    assert call(asking).outcome == "answered"


@pytest.mark.parametrize(
    "spent",
    [
        does.error(429, code="insufficient_quota", message="You exceeded your current quota."),
        does.error(429, {"Retry-After": "1"}, type="rate_limit_error", message="Over your monthly spend limit."),
        does.error(400, type="invalid_request_error", message="Your credit balance is too low."),
        does.error(200, code=402, message="Add more."),
        does.status(402),
    ],
)
def test_a_spent_quota_ends_the_command_but_not_the_next(client, server, spent):
    server.script = [spent, does.answer(GOOD)]
    asking = client()
    assert ["quota or credit is spent" in call(asking).detail for _ in range(3)] == [True] * 3
    assert len(server.requests) == 1
    assert call(client()).outcome == "answered"


def test_a_rate_limit_that_is_called_a_quota_is_retried(ask):
    limit = does.error(429, message="Quota exceeded for requests per minute. See https://example.org/account/billing")
    assert ask(limit, does.answer(GOOD)).outcome == "answered"


@pytest.mark.parametrize("api", ["openai"])
def test_a_server_that_rejects_max_tokens_gets_the_newer_name_from_then_on(client, server):
    words = "Unsupported parameter: 'max_tokens' is not supported with this model."
    server.script = [does.error(400, message=words), does.answer(GOOD)]
    assert [call(client(retries=0, max_tokens=77)).outcome for _ in range(2)] == ["answered"] * 2
    limits = [{name: value for name, value in each.body.items() if "tokens" in name} for each in server.requests]
    assert limits == [{"max_tokens": 77}, *[{"max_completion_tokens": 77}] * 2]


def test_a_server_that_rejects_either_name_is_not_asked_for_ever(ask, server):
    assert ask(does.error(400, message="max_tokens is not supported")).outcome == "unanswered"
    assert len(server.requests) == 2


def test_a_retry_that_changed_the_meaning_shows(ask, server):
    first, second = ask(does.answer(INVENTED), does.answer(GOOD | {"kind": "payroll"})).attempts
    assert json.loads(first.reply) == INVENTED
    assert second.changed == ["quote", "kind"]
    assert server.requests[1].body["messages"][-1]["content"] == second.correction
    assert "not in: Keep every lease" in second.correction


def test_a_change_shows_across_a_garbled_reply(ask):
    attempts = ask(does.answer(INVENTED), does.answer("Sorry!"), does.answer(GOOD)).attempts
    assert [attempt.changed for attempt in attempts] == [[], [], ["quote"]]


def test_redacted_words_are_sent_neither_at_first_nor_in_a_correction(ask, server):
    exchange = ask(does.answer(INVENTED), does.answer(GOOD))
    assert exchange.redacted == {"email": 1}
    assert "counsel@" not in json.dumps([request.body for request in server.requests])


def test_blocked_text_is_neither_sent_nor_recorded(ask, server):
    exchange = ask(does.answer(GOOD), screen=Screen(actions={"email": "block"}))
    assert (exchange.outcome, server.requests) == ("blocked", [])
    assert "counsel@" not in json.dumps(exchange.record())


def test_the_cap_counts_retries_and_is_kept_before_calling(client, server):
    server.script = [does.status(500)]
    capped = client(max_calls=2)
    first, second = call(capped), call(capped)
    assert [(e.outcome, len(e.attempts)) for e in (first, second)] == [("capped", 2), ("capped", 0)]
    assert len(server.requests) == capped.budget.spent.calls == 2


def test_the_cap_holds_across_threads(client, server):
    server.script = [does.answer(GOOD)]
    with ThreadPoolExecutor(6) as pool:
        outcomes = [exchange.outcome for exchange in pool.map(call, [client(max_calls=3)] * 12)]
    assert (outcomes.count("answered"), outcomes.count("capped"), len(server.requests)) == (3, 9, 3)


def test_a_redirect_is_not_followed(ask):
    with ModelServer(does.answer(GOOD)) as other:
        exchange = ask(does.huge(f"HTTP/1.0 307 Moved\r\nLocation: {other.url}/messages\r\n\r\n".encode()), key=KEY)
    assert (exchange.outcome, other.requests) == ("unanswered", [])
    assert "redirects are not followed" in exchange.detail


def test_a_local_server_is_reached_without_the_proxy(ask, monkeypatch):
    with ModelServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.delenv("NO_PROXY", raising=False)
        assert (ask(does.answer(GOOD)).outcome, proxy.requests) == ("answered", [])


@pytest.mark.parametrize(
    "echo",
    [
        does.status(401, f"Wrong key {KEY[:12]}***".encode()),
        does.status(500, json.dumps({"error": KEY}).replace("/", "\\/").encode()),
        does.error(200, message=KEY),
        does.error(200, code=401, message=KEY[:12]),
        does.answer(GOOD | {"quote": KEY}),
    ],
)
def test_the_key_is_sent_and_kept_nowhere(ask, server, api, echo, caplog):
    caplog.set_level(logging.DEBUG)
    exchange = ask(echo, key=KEY)
    header, value = {"openai": ("authorization", f"Bearer {KEY}"), "anthropic": ("x-api-key", KEY)}[api]
    assert server.requests[0].headers[header] == value
    assert "test-key" not in json.dumps(exchange.record()) + repr(exchange) + caplog.text
