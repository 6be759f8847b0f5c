"""Reads what a server says went wrong, which some put in a reply whose status is 200."""

import json
import re
from http import HTTPStatus
from typing import Any, NamedTuple

from holdgraph.llm.transport import Response

# A rate limit passes in a moment and may also be called a quota, so only the words of a bill count.
_SPENT = re.compile(
    r"insufficient[_ ](quota|credits?|balance|funds)|billing_(error|hard_limit|not_active)|credit balance is too low"
    r"|spend(ing)?[_ ]limit|specified (\w+ )?API usage limits|budget[_ ](has been )?exceeded",
    re.IGNORECASE,
)
_UNKNOWN_FIELD = re.compile(r"unsupported|not supported|not permitted|unrecogni[sz]ed|unknown", re.IGNORECASE)


class ServerError(NamedTuple):
    status: int  # within a 200, the one that the error gives, or else 500
    words: str

    @property
    def quota_spent(self) -> bool:
        return self.status == HTTPStatus.PAYMENT_REQUIRED or bool(_SPENT.search(self.words))

    @property
    def passing(self) -> bool:
        """Whether the same request may fare better in a moment."""
        return not self.quota_spent and (self.status in (408, 409, 429) or self.status >= 500)

    def rejects(self, field: str) -> bool:
        return self.status in (400, 422) and field in self.words and bool(_UNKNOWN_FIELD.search(self.words))


def server_error(response: Response) -> ServerError | None:
    if response.status is None:
        return None
    body = response.body.decode(errors="replace")
    if response.status != HTTPStatus.OK:
        return ServerError(response.status, body)
    if not (error := _error_in(body)):
        return None
    code = str(error.get("code")) if isinstance(error, dict) else ""
    return ServerError(int(code) if re.fullmatch("[45][0-9][0-9]", code) else 500, json.dumps(error))


def _error_in(body: str) -> Any:
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        return None
    match reply:
        case {"error": error} if error:
            return error
        case {"choices": [{"error": error}, *_]} if error:
            return error
        case {"object": "error"} | {"type": "error"}:
            return reply
    return None
