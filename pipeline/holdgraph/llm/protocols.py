"""The two wire formats. Neither request ever offers a tool, and only a natural end of the reply is accepted."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple, Protocol

from pydantic import BaseModel, Field

from holdgraph.llm.config import ModelConfig
from holdgraph.llm.exchange import Outcome
from holdgraph.llm.servers import KnownServer

Turns = Sequence[Mapping[str, str]]
_Count = Annotated[int | None, Field(ge=0, le=10**9)]


class Completion(NamedTuple):
    text: str
    ending: str  # in the API's word
    outcome: Outcome  # "answered" means only that the model finished; an unknown ending is the server's
    input_tokens: int
    output_tokens: int


class Api(Protocol):
    path: str
    unsupported: tuple[str, ...]  # JSON Schema keywords that the service rejects

    def headers(self, key: str) -> dict[str, str]: ...

    def request(
        self, config: ModelConfig, server: KnownServer, system: str, turns: Turns, schema: Mapping[str, Any]
    ) -> dict[str, Any]: ...

    def read(self, body: str) -> Completion:
        """Raises `ValidationError` for a body that is not this API's."""


class _Tokens(BaseModel):
    prompt_tokens: _Count = None
    completion_tokens: _Count = None
    input_tokens: _Count = None
    output_tokens: _Count = None
    cache_read_input_tokens: _Count = None
    cache_creation_input_tokens: _Count = None


class _ChatMessage(BaseModel):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[Any] | None = None


class _Choice(BaseModel):
    message: _ChatMessage
    finish_reason: str | None = None


class _ChatCompletion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None


class OpenAI:
    """Chat Completions, as OpenAI, llama.cpp, Ollama and vLLM serve it."""

    path = "/chat/completions"
    unsupported: tuple[str, ...] = ("uniqueItems",)

    def headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    def request(
        self, config: ModelConfig, server: KnownServer, system: str, turns: Turns, schema: Mapping[str, Any]
    ) -> dict[str, Any]:
        return {
            "model": config.name,
            "messages": [{"role": "system", "content": system}, *turns],
            # Ollama reads only the older name, and OpenAI rejects a request that has both.
            "max_completion_tokens" if server.rejects_max_tokens else "max_tokens": config.max_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
        }

    def read(self, body: str) -> Completion:
        completion = _ChatCompletion.model_validate_json(body)
        message, tokens = completion.choices[0].message, completion.usage or _Tokens()
        ending = "refusal" if message.refusal else completion.choices[0].finish_reason or "no finish_reason"
        ending = "tool_calls" if message.tool_calls else ending
        endings: dict[str, Outcome] = {
            "stop": "answered",
            "length": "truncated",
            "refusal": "refused",
            "content_filter": "refused",
            "tool_calls": "invalid",
            "function_call": "invalid",
        }
        return Completion(
            message.refusal or message.content or "",
            ending,
            endings.get(ending, "unanswered"),
            tokens.prompt_tokens or 0,
            tokens.completion_tokens or 0,
        )


class _Block(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Tokens | None = None


class Anthropic:
    """The Messages API."""

    path = "/messages"
    unsupported: tuple[str, ...] = (
        *("minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems"),
        *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    )

    def headers(self, key: str) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    def request(
        self, config: ModelConfig, server: KnownServer, system: str, turns: Turns, schema: Mapping[str, Any]
    ) -> dict[str, Any]:
        return {
            "model": config.name,
            "system": system,
            "messages": turns,
            "max_tokens": config.max_tokens,
            "output_config": {"format": {"type": "json_schema", "schema": schema}},
        }

    def read(self, body: str) -> Completion:
        message = _Message.model_validate_json(body)
        tokens = message.usage or _Tokens()
        used_tool = any(block.type.endswith("tool_use") for block in message.content)
        ending = "tool_use" if used_tool else message.stop_reason or "no stop_reason"
        endings: dict[str, Outcome] = {
            "end_turn": "answered",
            "max_tokens": "truncated",
            "model_context_window_exceeded": "truncated",
            "refusal": "refused",
            "tool_use": "invalid",
            "pause_turn": "invalid",
            "stop_sequence": "invalid",
        }
        read = (tokens.input_tokens, tokens.cache_read_input_tokens, tokens.cache_creation_input_tokens)
        return Completion(
            "".join(block.text for block in message.content if block.type == "text"),
            ending,
            endings.get(ending, "unanswered"),
            sum(count or 0 for count in read),
            tokens.output_tokens or 0,
        )


APIS: Mapping[str, Api] = {"openai": OpenAI(), "anthropic": Anthropic()}
