"""Names for the kinds of array that pass between modules."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
Pixels = NDArray[np.uint8]
"""sRGB from 0 to 255, with the three channels last."""
