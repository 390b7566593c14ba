"""What age, sex and site say about the diagnosis, before any image is seen."""

import math
from typing import Self

import numpy as np
from pydantic import model_validator

from triage.arrays import Floats
from triage.context import Context
from triage.records import Record
from triage.sites import Region, region_of

LARGEST_EFFECT = 1.0
"""In log-odds. The images must decide."""

_AGES_SEEN = (25, 85)


def traits_of(context: Context) -> dict[str, float]:
    """The context as numbers, with NaN for what was not given."""
    age = math.nan if context.age is None else (np.clip(context.age, *_AGES_SEEN) - 60) / 20
    female = {"female": 1.0, "male": 0.0}.get(context.sex or "", math.nan)
    region = region_of(context.site)
    regions = {each.value: float(each is region) if region else math.nan for each in Region}
    return {"age": age, "age_squared": age**2, "female": female, **regions}


class ContextEffects(Record):
    traits: tuple[str, ...] = ("age", "age_squared", "female", "head", "trunk", "arm", "leg")
    typical: tuple[float, ...]
    """(traits,): each one's mean in the training cases."""
    slopes: tuple[tuple[float, ...], ...]
    """(traits, diagnoses): the change in log-odds for a unit of the trait."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not len(self.traits) == len(self.typical) == len(self.slopes):
            raise ValueError("a trait is left out")
        return self

    def of(self, context: Context) -> Floats:
        """(diagnoses,). A missing field adds nothing, so its absence tells the model nothing."""
        traits = traits_of(context)
        values = np.array([traits.get(name, math.nan) for name in self.traits])
        effects = np.nan_to_num(values - self.typical) @ self.slopes
        return np.asarray(effects.clip(-LARGEST_EFFECT, LARGEST_EFFECT))
