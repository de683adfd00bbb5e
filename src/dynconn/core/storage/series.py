"""A scan's series in a batch, at four bytes a value wherever that loses nothing."""

import numpy as np

from dynconn.core.storage.batches import Fields
from dynconn.numerics.arrays import Floats

LARGEST, MISSING = np.iinfo(np.int32).max - 1, -1


def pack_series(values: Floats) -> Fields:
    """Binary files mostly hold single precision, and text files a fixed number of decimals."""
    with np.errstate(all="ignore"):
        single = values.astype(np.float32)
        if np.array_equal(single, values, equal_nan=True):
            return {"values": single}
        lowest = np.fmin.reduce(values)
        scale = 10 ** np.floor(np.log10(LARGEST / np.fmax.reduce(values - lowest, axis=None)))
        offsets = np.rint(lowest * scale)
        steps = np.nan_to_num(np.rint(values * scale) - offsets, nan=MISSING).astype(np.int32)
        decimal = {"values": steps, "offsets": offsets, "scale": scale}
        is_exact = np.array_equal(unpack_series(decimal), values, equal_nan=True)
    return decimal if is_exact else {"values": values}


def unpack_series(fields: Fields) -> Floats:
    """Frames × regions, in the precision in which they were stored."""
    values: Floats = fields["values"]
    if "scale" not in fields:
        return values
    return np.where(values == MISSING, np.nan, (values + fields["offsets"]) / fields["scale"])
