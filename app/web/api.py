"""The public routes."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, TypeAdapter

from ..core.formula import parse
from ..core.functions import FUNCTIONS
from ..core.regression import Split
from ..data.builtin import BUILT_IN
from ..data.reading import ReadOptions
from ..data.table import Table
from ..locales import say
from ..notes import InputError
from . import answers, openapi, responses, sources
from .csv_export import csv_response
from .intake import Call, serve
from .settings import FitRequest, ReadRequest, Settings, TrajectoryRequest

router = APIRouter()


def trajectory(call: Call) -> Response:
    """Descend a function, and return every iteration's θ, loss and gradient."""
    settings = call.settings(TrajectoryRequest)
    formula, outcome = answers.run_function(settings, call.clock)
    answer = outcome.fields(call.clock)
    answer.update(formula=formula.text, variables=formula.variables)
    answer["warnings"] += answers.unused(settings, outcome.plan)
    if settings.format == "csv":
        return csv_response(answer, formula.variables)
    return _json(responses.Trajectory, answer)


def fit(call: Call) -> Response:
    """Fit a linear model to inline, uploaded, built-in or generated data."""
    settings = call.settings(FitRequest)
    data = sources.load(call, settings)
    split = Split.of(data.x, data.y, settings.test_ratio, settings.seed)
    done, outcome = answers.run_fit(settings, data, split, call.clock)
    answer = outcome.fields(call.clock) | answers.fit_fields(settings, data, split, done)
    answer["warnings"] += answers.unused(settings, outcome.plan)
    if settings.format == "csv":
        return csv_response(answer, ["intercept", *data.features])
    return _json(responses.Fit, answer)


def upload(call: Call) -> Response:
    """Read a table, and keep it in memory under an id that `dataset` takes."""
    settings = call.settings(ReadRequest)
    if call.file is None:
        raise InputError("request.one_file", "file")
    key, table = call.uploads.add(call.file, settings.part(ReadOptions), call.clock)
    return _json(responses.Upload, {"id": key, **describe_table(table, settings.lang)})


def functions(call: Call) -> Response:
    """List the built-in functions."""
    return _json(list[responses.Function], list_functions(call.settings(Settings).lang))


def datasets(call: Call) -> Response:
    """List the built-in datasets. Uploads are never listed."""
    lang = call.settings(Settings).lang
    listed = [
        {
            **_titled("dataset", name, lang),
            "source": each.source,
            "licence": each.licence,
            "rows": each.table().rows,
            "columns": [column.name for column in each.table().columns],
            "target": each.target,
        }
        for name, each in BUILT_IN.items()
    ]
    return _json(list[responses.Dataset], listed)


@router.get("/health")
async def health() -> responses.Health:
    """Say that the server is up."""
    return responses.Health(status="ok", version=version("descent-lab"))


def list_functions(lang: str) -> list[dict[str, Any]]:
    return [
        {
            **_titled("function", name, lang),
            "formula": each.formula,
            "variables": parse(each.formula).variables,
            "start": each.start,
            "eta": each.eta,
        }
        for name, each in FUNCTIONS.items()
    ]


def describe_table(table: Table, lang: str) -> dict[str, Any]:
    return {
        "rows": table.rows,
        "columns": [column.name for column in table.columns],
        "numeric": [column.name for column in table.columns if column.values is not None],
        "sheets": table.sheets,
        "warnings": [note.words(lang) for note in table.warnings],
    }


def endpoint(answer: Callable[[Call], Response]) -> Callable[[Request], Awaitable[Response]]:
    async def handle(request: Request) -> Response:
        return await serve(request, answer)

    return handle


def _titled(topic: str, name: str, lang: str) -> dict[str, str]:
    return {"name": name} | {
        key: say(f"{topic}.{name}.{key}", lang) for key in ("title", "teaches")
    }


_ADAPTERS: dict[Any, TypeAdapter[Any]] = {}


def _json(shape: Any, answer: object) -> Response:
    adapter = _ADAPTERS.get(shape) or _ADAPTERS.setdefault(shape, TypeAdapter(shape))
    body = adapter.dump_json(adapter.validate_python(answer), exclude_unset=True)
    return Response(body, media_type="application/json")


def _route(
    method: str, path: str, answer: Callable[[Call], Response], asks: type[BaseModel], gives: Any
) -> None:
    router.add_api_route(
        path,
        endpoint(answer),
        methods=[method],
        name=answer.__name__,
        description=answer.__doc__,
        response_model=gives,
        responses=openapi.outcomes(asks),
        openapi_extra=openapi.inputs(method, asks),
    )


for _method in ("GET", "POST"):
    _route(_method, "/trajectory", trajectory, TrajectoryRequest, responses.Trajectory)
for _method in ("GET", "POST"):
    _route(_method, "/fit", fit, FitRequest, responses.Fit)
_route("GET", "/functions", functions, Settings, list[responses.Function])
_route("GET", "/datasets", datasets, Settings, list[responses.Dataset])
_route("POST", "/datasets", upload, ReadRequest, responses.Upload)
