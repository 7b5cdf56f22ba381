"""The bodies of requests and replies. No field can name a file on the server."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from ..checking import Problem
from ..results import Answer, Explanation, LongRun, WhatIf

Confidence = Annotated[float | None, Field(ge=0, le=1)]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class About(Request):
    theory: str | None = Field(None, description="A bundled name or a LOOPY share link. The default is quarel.")
    theory_text: str | None = Field(None, description="The text of a .qr file, instead.")
    context: str | None = None
    draw: bool = Field(False, description="Add `svg`: the map, with the result lit up.")


class Solve(About):
    question: str | None = None
    lf: str | None = None
    given: str | None = None
    min_confidence: Confidence = None


class Push(About):
    question: str | None = None
    more: list[str] = Field(default_factory=list)
    less: list[str] = Field(default_factory=list)
    on: list[str] = Field(default_factory=list)
    max_steps: Annotated[int | None, Field(ge=1, le=10**6)] = None
    long_run: bool = False
    min_confidence: Confidence = None


class Explain(Request):
    passage: str | list[str]
    question: str
    given: str | None = None
    draw: bool = Field(False, description="Add `svg` and `theory_text`.")


class DraftFrom(Request):
    passage: str


class Upload(Request):
    name: str = Field(max_length=200, description="Only its ending is used, to tell the format.")
    content: Base64Bytes
    transpose: bool = False


class Drawn(BaseModel):
    svg: str | None = None


class SolveReply(Drawn, Answer):
    pass


class WhatIfReply(Drawn, WhatIf):
    pass


class LongRunReply(Drawn, LongRun):
    pass


class ExplainReply(Drawn, Explanation):
    theory_text: str | None = None


class CheckReply(Drawn):
    ok: bool
    properties: int
    links: int
    expectations: int
    problems: list[Problem]
    names: list[str] = Field(description="The map's node `p3` is the property `names[3]`.")
    contexts: list[str]


class TheoryReply(BaseModel):
    theory_text: str
    warnings: list[str] = Field(default_factory=list)


class Refusal(BaseModel):
    status: Literal["error", "busy"]
    reason: str
