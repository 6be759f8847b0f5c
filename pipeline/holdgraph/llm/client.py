"""One question to a model: screen, cap, send, validate, retry, and keep all of it."""

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from holdgraph.llm.budget import Budget, Usage
from holdgraph.llm.config import KEY_VARIABLE, ModelConfig
from holdgraph.llm.exchange import Attempt, Exchange, Outcome, T
from holdgraph.llm.protocols import APIS, Turns
from holdgraph.llm.replies import differences, validated
from holdgraph.llm.schemas import strict_schema
from holdgraph.llm.server_errors import ServerError, server_error
from holdgraph.llm.servers import known_server
from holdgraph.llm.transport import MAX_REPLY_BYTES, Response, post
from holdgraph.model.text import counted, listed, shortened

MAX_WAIT = 60.0  # a server that asks for a longer pause is not asked: coming back early would disobey it
_KEPT_OF_OVERSIZED = 2_000
_BROKEN_OFF = "the server broke the reply off"


class Client:
    def __init__(self, config: ModelConfig) -> None:
        self.config = config
        self.screen = config.screen
        self.budget = Budget(config.max_calls)
        self._api = APIS[config.api]
        self._server = known_server(config.url, config.name)
        self._spent_quota = ""  # for this command only, since someone may pay before the next

    @property
    def ready(self) -> bool:
        """Whether a question would be sent."""
        return self.budget.remaining > 0 and not self._stopped()

    def _stopped(self) -> str:
        pause = self._server.pause_left()
        return self._spent_quota or (f"the server asks for a pause of {pause:,.0f} s" if pause > MAX_WAIT else "")

    def call(self, system: str, text: str, schema: type[T], check: Callable[[T], list[str]]) -> Exchange[T]:
        """`system` is our own wording; whatever came from a user or a source belongs in `text`, which is screened.

        `check` returns what is wrong with a reply that fits the schema. Its words are shown to the model on a retry.
        """
        sent = self.screen.apply(text)
        form = strict_schema(schema, self._api.unsupported)
        # Some servers ignore the schema in the request, and others enforce it without showing it to the model.
        system = f"{system}\n\nReply with one JSON object that fits this schema:\n{json.dumps(form)}"
        prompt = {"system": system, "text": sent.text, "schema": form}
        attempts: list[Attempt] = []

        def ending(outcome: Outcome, detail: str, value: T | None = None) -> Exchange[T]:
            return Exchange(value, outcome, detail, self.config.identity(), prompt, sent.redacted, tuple(attempts))

        if sent.blocked:
            return ending("blocked", f"not sent: the screen blocks text that matches {listed(sent.blocked)}")
        question = {"role": "user", "content": sent.text}
        turns: Turns = [question]
        correction, wait, retries = "", 0.0, 0
        while retries <= self.config.retries:
            so_far = f"{attempts[-1].faults[0]}; not retried: " if attempts else ""
            if stopped := self._stopped():
                return ending("unanswered", f"{so_far or 'not sent: '}{stopped}")
            if not self.budget.take():
                cap = f"the cap of {counted(self.budget.max_calls, 'call')} is reached (HOLDGRAPH_MODEL_MAX_CALLS)"
                return ending("capped", so_far + cap)
            wait = max(wait, self._server.pause_left())
            time.sleep(wait)
            response, latency = self._send(system, turns, form)
            error = server_error(response)
            value, attempt = self._judged(response, error, latency, schema, check)
            self.budget.charge(attempt.usage)
            changed = differences([earlier.reply for earlier in attempts], attempt.reply)
            attempts.append(replace(attempt, correction=correction, waited=wait, changed=changed))
            if value is not None:
                return ending("answered", "", value)
            if error and error.quota_spent:
                self._spent_quota = "the account's quota or credit is spent"
                return ending("unanswered", f"{self._spent_quota}; {attempt.faults[0]}")
            self._server.pause(response.retry_after or 0)
            if error and error.rejects("max_tokens") and not self._server.rejects_max_tokens:
                self._server.rejects_max_tokens, wait = True, 0.0
                continue
            if attempt.outcome == "invalid" and attempt.reply.strip():
                # A fault may quote the source, so it passes the screen too.
                correction = self.screen.mask("\n- ".join(["That reply was rejected. Mend this:", *attempt.faults]))
                rejected = {"role": "assistant", "content": attempt.reply}
                turns, wait = [question, rejected, {"role": "user", "content": correction}], 0.0
            elif error.passing if error else response.status is None or attempt.faults[0].startswith(_BROKEN_OFF):
                wait = response.retry_after or min(self.config.backoff * 2**retries, MAX_WAIT)
            else:
                break
            retries += 1
        return ending(attempts[-1].outcome, attempts[-1].faults[0])

    def _send(self, system: str, turns: Turns, form: Mapping[str, Any]) -> tuple[Response, float]:
        config, api = self.config, self._api
        body = api.request(config, self._server, system, turns, form)
        if config.temperature is not None:
            body["temperature"] = config.temperature
        # Servers differ on whether their base address includes the version, so a bare host gets it.
        base = config.url + "/v1" if config.url.count("/") == 2 else config.url
        started = time.monotonic()
        response = post(base.removesuffix(api.path) + api.path, api.headers(self._key()), body, config.timeout)
        return response, round(time.monotonic() - started, 4)

    def _judged(
        self,
        response: Response,
        error: ServerError | None,
        latency: float,
        schema: type[T],
        check: Callable[[T], list[str]],
    ) -> tuple[T | None, Attempt]:
        raw = self._keyless(response.body.decode(errors="replace"))

        def failed(fault: str, kept: str = raw) -> tuple[None, Attempt]:
            usage = Usage(1, 0, 0, latency, self.config.cost(0, 0))
            return None, Attempt("unanswered", [fault], response.status, kept, "", usage)

        if response.status is None:
            return failed(response.failure)
        if error and error.status in (401, 403):  # such a body may quote part of the key, which no search would find
            return failed(f"the server answered {error.status}: check {KEY_VARIABLE}", "")
        if 300 <= response.status < 400:
            return failed(f"the server answered {response.status}, and redirects are not followed", "")
        if error:
            said = "reported an error" if response.status == 200 else f"answered {response.status}"
            fault = f"the server {said}: {shortened(self._keyless(error.words), 200)}".removesuffix(": ")
            return failed(fault, raw[:_KEPT_OF_OVERSIZED])
        if len(response.body) > MAX_REPLY_BYTES:
            return failed(f"the reply is over {MAX_REPLY_BYTES:,} bytes", raw[:_KEPT_OF_OVERSIZED])
        try:
            completion = self._api.read(raw)
        except ValidationError:
            return failed(f"the reply is not in the form of the {self.config.api} API: check api and url")
        tokens = completion.input_tokens, completion.output_tokens
        usage = Usage(1, *tokens, latency, self.config.cost(*tokens))
        reply, outcome, value = self._keyless(completion.text), completion.outcome, None
        if outcome == "answered":
            value, faults = validated(reply, schema, check)
            outcome = "invalid" if faults else outcome
        elif outcome == "truncated":
            faults = [f"the reply was cut short ({completion.ending}): see HOLDGRAPH_MODEL_MAX_TOKENS"]
        elif outcome == "refused":
            faults = [f"the model declined ({completion.ending})"]
        else:
            said = _BROKEN_OFF if outcome == "unanswered" else "the reply did not end normally"
            faults = [f"{said} ({shortened(self._keyless(completion.ending))})"]
        return value, Attempt(outcome, faults, response.status, raw, reply, usage)

    def _key(self) -> str:
        return self.config.key.get_secret_value() if self.config.key else ""

    def _keyless(self, text: str) -> str:
        """A server may echo the key. A very short one is a placeholder, and striking it out would mangle replies."""
        key = self._key()
        if len(key) < 8:
            return text
        for form in (key, json.dumps(key)[1:-1], key.replace("/", "\\/")):
            text = text.replace(form, "[key]")
        return text
