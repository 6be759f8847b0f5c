"""What a server has said of itself. It holds for every later question of this process, whichever command asks."""

import math
import time
from dataclasses import dataclass
from functools import cache


@dataclass(slots=True)
class KnownServer:
    rejects_max_tokens: bool = False
    _resumes_at: float = 0.0

    def pause(self, seconds: float) -> None:
        self._resumes_at = max(self._resumes_at, time.monotonic() + seconds)

    def pause_left(self) -> float:
        return max(0, math.ceil((self._resumes_at - time.monotonic()) * 10)) / 10


@cache
def known_server(url: str, model: str) -> KnownServer:
    # OpenAI's newer models reject `max_tokens`, and all of its models take the newer name.
    return KnownServer(rejects_max_tokens=url.startswith("https://api.openai.com/"))
