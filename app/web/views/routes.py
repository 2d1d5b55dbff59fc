"""The /view routes."""

from fastapi import APIRouter

from ..api import endpoint
from .fit import fit_view
from .function import function_view, start_view
from .rates import four_rates_view, optimizers_view, sweep_view
from .share import share_view
from .table import table_view
from .timing import timing_view

VIEWS = {
    "function": function_view,
    "start": start_view,
    "sweep": sweep_view,
    "four_rates": four_rates_view,
    "optimizers": optimizers_view,
    "fit": fit_view,
    "table": table_view,
    "share": share_view,
    "timing": timing_view,
}

router = APIRouter(prefix="/view", include_in_schema=False)
for _name, _view in VIEWS.items():
    router.add_api_route(f"/{_name}", endpoint(_view), methods=["POST"])
