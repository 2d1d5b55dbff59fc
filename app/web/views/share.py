"""A link that other people can open, and its QR code."""

import segno
from fastapi import Response
from pydantic import Field

from ..intake import Call
from ..settings import Settings
from .runs import respond


class ShareView(Settings):
    path: str = Field(pattern=r"^/", max_length=100_000)


def share_view(call: Call) -> Response:
    path = call.settings(ShareView).path
    public = call.request.app.state.public_url
    if public is None:
        return respond({"url": None, "qr": None})
    try:
        qr = segno.make(public + path, error="l", micro=False).svg_data_uri(
            light="#fff", omitsize=True
        )
    except segno.DataOverflowError:
        qr = None
    return respond({"url": public + path, "qr": qr})
