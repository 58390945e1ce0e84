"""The tests' HTTP client."""

import gzip
import ssl
import urllib.request
from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    media_type: str
    body: bytes
    """As it was sent."""
    compressed: bool

    @property
    def text(self) -> str:
        return (gzip.decompress(self.body) if self.compressed else self.body).decode()


def get(url: str, encoding: str = "identity", tls: ssl.SSLContext | None = None) -> Answer:
    """Raises an OSError unless the answer is a success. The encoding may be "gzip"."""
    request = urllib.request.Request(url, headers={"Accept-Encoding": encoding})
    with urllib.request.urlopen(request, timeout=60, context=tls) as response:
        return Answer(response.headers.get_content_type(), response.read(), encoding == "gzip")
