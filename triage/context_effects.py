"""What age, sex and site say about the diagnosis, before any image is seen."""

import math
from typing import Self

import numpy as np
from pydantic import model_validator

from triage.arrays import Floats
from triage.context import Context
from triage.diagnoses import Diagnosis
from triage.records import Record
from triage.sites import Region, region_of

TRAITS = ("age", "age_squared", "female", *Region)
LARGEST_EFFECT = 1.0
"""In log-odds. The images must decide."""

_AGES_SEEN = (25, 85)


def traits_of(context: Context) -> Floats:
    """The values of TRAITS, with NaN for what was not given."""
    age = math.nan if context.age is None else (np.clip(context.age, *_AGES_SEEN) - 60) / 20
    female = {"female": 1.0, "male": 0.0}.get(context.sex or "", math.nan)
    region = region_of(context.site)
    return np.array([age, age**2, female, *(region is r if region else math.nan for r in Region)])


class ContextEffects(Record):
    typical: tuple[float, ...] = (0,) * len(TRAITS)
    slopes: tuple[tuple[float, ...], ...] = ((0,) * len(Diagnosis),) * len(TRAITS)
    """For each trait, the change in each diagnosis's log-odds."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (len(self.typical), *np.shape(self.slopes)) != (
            len(TRAITS),
            len(TRAITS),
            len(Diagnosis),
        ):
            raise ValueError("a trait or a diagnosis is left out")
        return self

    def of(self, context: Context) -> Floats:
        """(12,). A missing field adds nothing, so its being empty tells the model nothing."""
        effects = np.nan_to_num(traits_of(context) - self.typical) @ self.slopes
        return np.asarray(effects.clip(-LARGEST_EFFECT, LARGEST_EFFECT))
