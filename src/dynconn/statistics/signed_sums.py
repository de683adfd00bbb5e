"""Sums of a matrix's rows under many draws of signs, several times faster than a matrix product.

Six units can take only 64 combinations of signs. Their 64 sums are worked out once, and each draw
looks up its own. One addition then does the work of six (the method of four Russians).
"""

import numpy as np

from dynconn.numerics.arrays import Floats, Ints
from dynconn.numerics.compiled import inner_kernel, kernel
from dynconn.numerics.compiled.vectors import LANES, aligned_zeros, lanes_of, load, spread, store

#: This many tables of sums are in use at once, which fits the processor's fastest cache.
UNITS_IN_TABLE, TABLES = 6, 8
TABLE_SIZE, UNITS_AT_ONCE = 2**UNITS_IN_TABLE, UNITS_IN_TABLE * TABLES


def table_places(signs: Ints) -> Ints:
    """From draws × units of ±1, the place of each draw's sum in each table."""
    draws, units = signs.shape
    is_flipped = np.zeros((draws, units + -units % UNITS_AT_ONCE), np.uint8)
    is_flipped[:, :units] = signs < 0
    places = sum(is_flipped[:, bit::UNITS_IN_TABLE] << bit for bit in range(UNITS_IN_TABLE))
    return np.ascontiguousarray(np.reshape(places, (draws, -1, TABLES)).swapaxes(0, 1))


def signed_sums(places: Ints, bounds: Ints, weights: Floats, values: Floats) -> Floats:
    """Draws × columns: the weighted sum of the rows, each with the sign of its unit.

    Unit ``u`` has the rows from ``bounds[u]`` up to ``bounds[u + 1]``. ``places`` comes from
    ``table_places``. The result has the precision of ``values``.
    """
    values, draws = np.ascontiguousarray(values), places.shape[1]
    tables, sums = (
        aligned_zeros(n, LANES).view(values.dtype) for n in (TABLES * TABLE_SIZE, draws)
    )
    found = np.empty((draws, values.shape[1]), values.dtype)
    _fill(places, bounds, np.array(weights, values.dtype), values, tables, sums, found)
    return found


@kernel
def _fill(
    places: Ints,
    bounds: Ints,
    weights: Floats,
    values: Floats,
    tables: Floats,
    sums: Floats,
    found: Floats,
) -> None:
    lanes = lanes_of(values)
    units = np.empty((UNITS_AT_ONCE, lanes), values.dtype)
    for left in range(0, values.shape[1], lanes):
        width = min(lanes, values.shape[1] - left)
        sums[:] = 0
        for part in range(len(places)):
            units[:] = 0
            first = part * UNITS_AT_ONCE
            for unit in range(min(UNITS_AT_ONCE, len(bounds) - 1 - first)):
                for row in range(bounds[first + unit], bounds[first + unit + 1]):
                    if width == lanes:
                        term = spread(weights[row]) * load(values, (row, left))
                        store(units, (unit, 0), load(units, (unit, 0)) + term)
                    else:
                        for lane in range(width):
                            units[unit, lane] += weights[row] * values[row, left + lane]
            _tabulate(units, tables)
            for draw in range(len(sums)):
                total = load(sums, (draw, 0))
                for table in range(TABLES):
                    total = total + load(
                        tables, (table * TABLE_SIZE + places[part, draw, table], 0)
                    )
                store(sums, (draw, 0), total)
        for draw in range(len(sums)):
            if width == lanes:
                store(found, (draw, left), load(sums, (draw, 0)))
            else:
                for lane in range(width):
                    found[draw, left + lane] = sums[draw, lane]


@inner_kernel
def _tabulate(units: Floats, tables: Floats) -> None:
    """Entry ``n`` of a table subtracts the units whose bits are set in ``n``, and adds the rest."""
    for table in range(TABLES):
        top = table * TABLE_SIZE
        store(tables, (top, 0), spread(units.dtype.type(0)))
        for bit in range(UNITS_IN_TABLE):
            unit = load(units, (table * UNITS_IN_TABLE + bit, 0))
            for entry in range(top, top + (1 << bit)):
                others = load(tables, (entry, 0))
                store(tables, (entry, 0), others + unit)
                store(tables, (entry + (1 << bit), 0), others - unit)
