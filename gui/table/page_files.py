"""Reads the files of the phones' page. Only these are ever served, and no path is made from a request."""

import gzip
import hashlib
from dataclasses import dataclass
from importlib import resources
from pathlib import PurePath

from aiohttp import hdrs, web

_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_PAGE = "index.html"


@dataclass(frozen=True)
class PageFile:
    """A page file is held in memory, plain and compressed."""

    media_type: str
    data: bytes
    compressed: bytes
    tag: str

    def response(self, request: web.BaseRequest) -> web.Response:
        """Answers a request for it. A browser asks each time, so that it never runs an older page."""
        headers = {"Cache-Control": "no-cache", "ETag": self.tag, "Vary": "Accept-Encoding"}
        if request.headers.get(hdrs.IF_NONE_MATCH) == self.tag:
            return web.Response(status=web.HTTPNotModified.status_code, headers=headers)
        body = self.data
        if "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, ""):
            body, headers["Content-Encoding"] = self.compressed, "gzip"
        return web.Response(body=body, content_type=self.media_type, charset="utf-8", headers=headers)


def read_page_files() -> dict[str, PageFile]:
    """Returns each file by the path that it is served at."""
    files = {}
    for file in resources.files("masume.assets").joinpath("table").iterdir():
        if media_type := _MEDIA_TYPES.get(PurePath(file.name).suffix):
            data = file.read_bytes()
            tag = f'W/"{hashlib.sha256(data).hexdigest()[:16]}"'
            for path in ("/", "/tv") if file.name == _PAGE else (f"/{file.name}",):
                files[path] = PageFile(media_type, data, gzip.compress(data, mtime=0), tag)
    return files
