"""Type aliases for numpy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type FloatArray = NDArray[np.float64]
type IndexArray = NDArray[np.signedinteger]  # indices of rows, classes or clusters
type EncodedArray = NDArray[Any]  # numbers and category indices; integers if only the latter
type LabelArray = NDArray[Any]
type BoolArray = NDArray[np.bool_]
