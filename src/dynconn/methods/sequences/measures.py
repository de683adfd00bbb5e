"""Measures of a sequence of states. A gap ends a visit, and no transition is counted across it."""

from dataclasses import dataclass

import numpy as np

from dynconn.core.contract import Courses, Model
from dynconn.core.settings.model import Settings
from dynconn.numerics.arrays import Bools, Floats, Ints
from dynconn.numerics.connectivity.windows import follows_previous

#: A frame that was measured but belongs to no state, such as one in which a seed is not active.
NO_STATE = -1


@dataclass(frozen=True)
class StateSequence:
    """One scan's states over time."""

    states: Ints
    """Each step's state, from 0, or ``NO_STATE``."""
    frames: Ints
    """Each step's frame, or its window's first frame. Missing steps are left out."""
    tr: float
    count: int
    """How many states the model has."""

    def fractions(self) -> Floats:
        """The share of steps in each state."""
        return _ratio(self._tally(self.states), len(self.states))

    def dwell_times(self) -> Floats:
        """The mean length in seconds of a visit to each state; NaN for one never visited."""
        arrives = (np.diff(self.states, prepend=NO_STATE) != 0) | ~self._follows()
        return _ratio(self.tr * self._tally(self.states), self._tally(self.states[arrives]))

    def transition_rate(self) -> float:
        """Changes of state per minute of uninterrupted time."""
        moves = self._moves()
        return float(_ratio(60 * (moves.sum() - moves.trace()), self.tr * moves.sum()))

    def transition_matrix(self) -> Floats:
        """From × to: the probability of each next state, staying included. Unseen rows are NaN."""
        moves = self._moves()
        return _ratio(moves, moves.sum(axis=1, keepdims=True))[1:, 1:]

    def _tally(self, states: Ints) -> Ints:
        return np.bincount(states[states != NO_STATE], minlength=self.count)

    def _follows(self) -> Bools:
        return follows_previous(self.frames, 1)

    def _moves(self) -> Ints:
        """From × to: how many steps there are. The first row and column are ``NO_STATE``."""
        after, size = np.flatnonzero(self._follows()), self.count + 1
        places = self.states.astype(np.intp) - NO_STATE
        pairs = places[after - 1] * size + places[after]
        return np.bincount(pairs, minlength=size**2).reshape(size, size)


def by_falling_fraction(states: Ints, count: int) -> Ints:
    """The states in the order in which they are numbered: the commonest first."""
    return np.argsort(-np.bincount(states, minlength=count), kind="stable")


def _ratio(amount: Floats | Ints | float, whole: Floats | Ints | float) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.divide(amount, whole)


def sequence_courses(states: Ints, frames: Ints, tr: float, count: int) -> Courses:
    return {"window": frames, "state": states.astype(np.int16), "tr": tr, "count": count}


def sequence_of(courses: Courses) -> StateSequence:
    return StateSequence(
        courses["state"], courses["window"], float(courses["tr"]), int(courses["count"])
    )


def summarise(courses: Courses, model: Model, settings: Settings) -> dict[str, float]:
    """The share of time in each state, and the changes of state per minute."""
    sequence = sequence_of(courses)
    fractions = {f"fraction_{n}": float(share) for n, share in enumerate(sequence.fractions(), 1)}
    return fractions | {"transitions": sequence.transition_rate()}


def over_time(courses: Courses, model: Model) -> Floats:
    """Steps × states: 1 for the state that the scan is in, and 0 for the others."""
    return np.equal.outer(courses["state"], np.arange(courses["count"])).astype(float)
