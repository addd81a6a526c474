"""What all wire models have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field


class Wire(BaseModel):
    """Immutable, strict about misspelt fields and NaN, and documented by its attribute docstrings."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True, coerce_numbers_to_str=True
    )


class Reply(Wire):
    models: dict[str, str]
    """The version of each model behind this reply."""


Seed = Annotated[int, Field(ge=0, lt=2**63, description="The same request and seed give the same reply.")]
