"""The one shape of every error: a sentence that says what to change, and the field it is about."""

from collections.abc import Iterable
from difflib import get_close_matches

from fastapi import Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from ..locales import LANGUAGES, catalogue
from ..notes import InputError

RETRY_SECONDS = 2
# Names that other tools use, which no spelling distance would find.
SYNONYMS = {
    **dict.fromkeys(("lr", "alpha", "learning_rate", "rate"), "eta"),
    **dict.fromkeys(("iterations", "steps", "n_iters"), "max_iters"),
    **dict.fromkeys(("tol", "tolerance"), "epsilon"),
    **dict.fromkeys(("initial_theta", "theta", "theta0"), "start"),
    "loss": "loss_function",
    "test_size": "test_ratio",
}


class Error(BaseModel):
    detail: str
    field: str | None


class NotFound(InputError):
    status = 404


class TooLarge(InputError):
    status = 413


class Busy(InputError):
    status = 503


def from_validation(error: ValidationError, names: Iterable[str]) -> InputError:
    """The first of pydantic's complaints, in our own words and without the rejected input."""
    first = error.errors(include_input=False)[0]
    field = str(first["loc"][0])[:100] if first["loc"] else None
    if first["type"] == "extra_forbidden" and field is not None:
        spellings = {name: name for name in names}
        spellings |= {other: name for other, name in SYNONYMS.items() if name in spellings}
        nearest = spellings[get_close_matches(field.lower(), spellings, 1, 0.0)[0]]
        return InputError("invalid.unknown", field, name=field, nearest=nearest)
    limits = {
        name: int(value) if isinstance(value, float) and value == int(value) < 1e9 else value
        for name, value in first.get("ctx", {}).items()
    }
    if "expected" in limits:
        limits["expected"] = str(limits["expected"]).replace(" or ", ", ")
    kinds = (first["type"], first["type"].split("_")[0], "other")
    code = next(f"invalid.{kind}" for kind in kinds if f"invalid.{kind}" in catalogue("en"))
    return InputError(code, field, name=field, **limits)


def language_of(request: Request) -> str:
    lang = getattr(request.state, "lang", None) or request.query_params.get("lang")
    return lang if lang in LANGUAGES else "en"


def error_response(request: Request, error: Exception) -> JSONResponse:
    status, headers = getattr(error, "status", 422), {}
    if isinstance(error, HTTPException):
        status, headers = error.status_code, dict(error.headers or {})
        code = {404: "no_route", 405: "no_method"}.get(status, "unreadable")
        error = InputError(f"request.{code}", method=request.method)
    assert isinstance(error, InputError)
    if isinstance(error, Busy):
        headers["Retry-After"] = str(RETRY_SECONDS)
    if request.url.path.startswith("/view/"):  # a page also learns where to point
        places = {**error.note.values, "run": getattr(request.state, "run", None)}
        headers |= {f"X-{k}": str(places[k]) for k in ("position", "run") if places.get(k)}
    body = Error(detail=error.note.words(language_of(request)), field=error.field)
    return JSONResponse(body.model_dump(), status, headers)
