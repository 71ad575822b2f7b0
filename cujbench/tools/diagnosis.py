"""What an agent submits."""

from typing import Self

from pydantic import Field, model_validator

from cujbench.model import Model


class Block(Model):
    """Lines `start_line` to `end_line` of a source file: from 1, both ends included."""

    file: str
    start_line: int = Field(ge=1)
    end_line: int = Field(ge=1)
    function: str = ""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end_line < self.start_line:
            raise ValueError("end_line is before start_line")
        return self


class Diagnosis(Model):
    """The three fields are names from the taxonomy; None where only blocks were asked for."""

    component: str | None = None
    layer: str | None = None
    type: str | None = None
    reasoning: str = ""
    evidence: tuple[str, ...] = ()
    blocks: tuple[Block, ...] = ()
