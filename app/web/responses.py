"""The shapes of the API's answers. None may hold NaN or infinity."""

from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..core.verdict import STATUSES

if TYPE_CHECKING:
    Status = str
else:
    Status = Literal[STATUSES]


class Answer(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")


class GradientCheck(Answer):
    analytic: list[float]
    numeric: list[float]
    relative_error: float


class ThetaCheck(Answer):
    matches: bool
    first_wrong_step: int | None
    expected: list[float] | None
    got: list[float] | None
    causes: list[str]
    hint: str


class Run(Answer):
    status: Status
    reason: str
    steps: int = Field(description="Updates made; there is one more point than this.")
    eta: float | None = Field(description="The rate at step 0; null for method=normal.")
    eta_limit: float | None = Field(description="The rate above which this optimizer diverges.")
    schedule: str
    warnings: list[str]
    gradient_check: GradientCheck | None = None
    theta_check: ThetaCheck | None = None
    iteration: list[int]
    theta: list[list[float]]
    loss: list[float]
    gradient: list[list[float]]


class FunctionNames(Answer):
    formula: str
    variables: list[str]


class Trajectory(Run, FunctionNames):
    pass


class Metrics(Answer):
    mse: float | None
    rmse: float | None
    mae: float | None
    r2: float | None


class Scores(Answer):
    train: Metrics
    test: Metrics | None


class Model(Answer):
    intercept: float
    coefficients: list[float]
    metrics: Scores


class RowCounts(Answer):
    train: int
    test: int
    skipped: int


class FitSummary(Model):
    features: list[str]
    target: str
    exact: Model | None
    rows: RowCounts
    condition_number: float | None
    predictions: list[float | None] | None = None


class Fit(Run, FitSummary):
    theta_scaled: list[list[float]] | None = None


class Function(Answer):
    name: str
    title: str
    teaches: str
    formula: str
    variables: list[str]
    start: list[float]
    eta: float


class Dataset(Answer):
    name: str
    title: str
    teaches: str
    source: str
    licence: str
    rows: int
    columns: list[str]
    target: str


class Upload(Answer):
    id: str
    rows: int
    columns: list[str]
    numeric: list[str] = Field(description="The columns that can be a target or a feature.")
    sheets: list[str]
    warnings: list[str]


class Health(Answer):
    status: Literal["ok"]
    version: str
