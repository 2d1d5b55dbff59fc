"""From a request to its settings, and from there to a thread that can be told to stop.

A query string, a JSON body and a form all speak the same flat vocabulary.
"""

import asyncio
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar
from urllib.parse import parse_qsl

from fastapi import Request, Response
from pydantic import ValidationError
from pydantic_core import from_json
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Message

from ..data.limits import MAX_CELLS, MAX_ROWS
from ..data.uploads import Uploads
from ..notes import InputError
from .errors import Busy, TooLarge, from_validation
from .settings import Settings
from .turns import Turn
from .values import REPEATABLE

MAX_BODY = 64 * 2**20
MAX_NAMES = 20_000  # fields of a form, or keys of a JSON body
S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Call:
    """What a route's function gets: it runs in a thread, and may take its time."""

    request: Request
    values: dict[str, Any]
    file: bytes | None
    clock: Turn

    @property
    def uploads(self) -> Uploads:
        uploads: Uploads = self.request.app.state.uploads
        return uploads

    def settings(self, model: type[S], values: dict[str, Any] | None = None) -> S:
        """The call's values, or the given ones, checked. This also sets the clock."""
        given = {}
        for name, value in (self.values if values is None else values).items():
            if isinstance(value, list) and len(value) == 1 and name not in REPEATABLE:
                value = value[0]
            if isinstance(value, list) and name in model.model_fields and name not in REPEATABLE:
                raise InputError("invalid.repeated", name, name=name)
            if name not in model.model_fields or value not in (None, "", [""]):
                given[name] = value
        self.request.state.lang = given.get("lang")
        try:
            settings = model.model_validate(given)
        except ValidationError as error:
            raise from_validation(error, model.model_fields) from None
        self.clock.seconds = settings.max_seconds
        return settings


async def serve(request: Request, answer: Callable[[Call], Response]) -> Response:
    """Answer in a thread. If the client leaves or the server stops, the clock runs out at once."""
    async with AsyncExitStack() as cleanup:
        pairs, body, file = await _receive(request, cleanup)
        turn = Turn(request.app.state.queue)

        def work() -> Response:
            with turn:
                try:
                    values = _grouped(pairs) | _parse(_read(body, turn), request)
                    return answer(Call(request, values, _read(file, turn), turn))
                except MemoryError:
                    raise Busy("request.no_memory") from None

        async def watch() -> None:
            try:
                while (await request.receive())["type"] != "http.disconnect":
                    pass
            finally:
                turn.abandoned = True

        cleanup.callback(asyncio.create_task(watch()).cancel)
        return await run_in_threadpool(work)


async def _receive(
    request: Request, cleanup: AsyncExitStack
) -> tuple[list[tuple[str, str]], IO[bytes] | None, IO[bytes] | None]:
    """Named values, a raw body and an uploaded file. Large ones wait in nameless files."""
    pairs = request.query_params.multi_items()
    if request.method != "POST":
        return pairs, None, None
    limited = _limited(request)
    try:
        if not request.headers.get("content-type", "").startswith("multipart/form-data"):
            body = cleanup.enter_context(SpooledTemporaryFile(2**20))  # noqa: SIM115
            async for chunk in limited.stream():
                body.write(chunk)
            return pairs, body, None
        form = await cleanup.enter_async_context(limited.form(max_fields=MAX_NAMES))
    except InputError:
        raise
    except (HTTPException, ClientDisconnect, ValueError, LookupError):
        raise InputError("request.unreadable") from None
    files = [(name, part) for name, part in form.multi_items() if isinstance(part, UploadFile)]
    pairs += [(name, part) for name, part in form.multi_items() if isinstance(part, str)]
    if [name for name, _ in files] not in ([], ["file"]) or any(
        n == "file" and v for n, v in pairs
    ):
        raise InputError("request.one_file", "file")
    return [pair for pair in pairs if pair[0] != "file"], None, files[0][1].file if files else None


def _limited(request: Request) -> Request:
    """FastAPI's own limit on the body does not always answer in our error's shape."""
    too_large = TooLarge("request.too_large", megabytes=MAX_BODY // 2**20)
    if int(request.headers.get("content-length", 0)) > MAX_BODY:
        raise too_large
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > MAX_BODY:
            raise too_large
        return message

    return Request(request.scope, receive)


def _read(file: IO[bytes] | None, turn: Turn) -> bytes | None:
    if file is None:
        return None
    turn.expect(file.seek(0, 2) // 4)
    file.seek(0)
    return file.read()


def _parse(body: bytes | None, request: Request) -> dict[str, Any]:
    if not body:
        return {}
    # Every value and every row becomes an object many times its size, so count before parsing.
    if body.count(b",") > MAX_CELLS:
        raise InputError("request.too_many_values", limit=MAX_CELLS)
    if body.count(b"[") + body.count(b"{") > MAX_ROWS + MAX_NAMES:
        raise InputError("request.too_many_rows", limit=MAX_ROWS)
    if body.count(b":") > MAX_NAMES:
        raise InputError("request.too_many_names", limit=MAX_NAMES)
    body = body.removeprefix(BOM_UTF8)  # Windows tools write one
    form = "urlencoded" in request.headers.get("content-type", "")
    try:
        # `curl -d` calls everything a form, JSON included.
        if form and not body.lstrip().startswith(b"{"):
            return _grouped(parse_qsl(body.decode(), strict_parsing=True, max_num_fields=MAX_NAMES))
        values = from_json(body)
    except ValueError:
        values = None
    if not isinstance(values, dict):
        raise InputError("request.unreadable")
    return values


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    groups: dict[str, list[str]] = {}
    for name, value in pairs:
        groups.setdefault(name, []).append(value)
    return groups
