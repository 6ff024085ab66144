"""Gradient descent by hand: of one logistic unit, and of a small network of them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from course_lib.metrics.calibration import sigmoid
from course_lib.models.logistic import with_ones

RULES = ("lecture", "log-loss")


def step(w: np.ndarray, x: np.ndarray, y: float, rate: float, rule: str) -> np.ndarray:
    """Δw for one sample. The lecture's rule has one factor more: the sigmoid's slope."""
    guess = sigmoid(x @ w)
    slope = guess * (1 - guess) if rule == "lecture" else 1
    return rate * (y - guess) * slope * x


def descend(
    start: np.ndarray, x: np.ndarray, y: np.ndarray, rate: float, rule: str, updates: int
) -> np.ndarray:
    """Row i is the weights after i updates, taking the samples in turn."""
    path = [start]
    for update in range(updates):
        turn = update % len(y)
        path.append(path[-1] + step(path[-1], x[turn], y[turn], rate, rule))
    return np.array(path)


class Network(NamedTuple):
    """Hidden logistic units, whose values are the features of one more."""

    hidden: np.ndarray  # a column of weights a unit; with no columns this is logistic regression
    output: np.ndarray

    def inputs_to_output(self, x: np.ndarray) -> np.ndarray:
        return with_ones(sigmoid(x @ self.hidden)) if self.hidden.size else x

    def sums(self, x: np.ndarray) -> np.ndarray:
        return self.inputs_to_output(x) @ self.output


def train_network(x: np.ndarray, y: np.ndarray, units: int, rate: float = 1) -> Iterator[Network]:
    """The network after 0, 1, 2, ... steps down its mean log-loss, from random weights."""
    random = np.random.RandomState(0)
    hidden = random.normal(size=(units, x.shape[1])).T
    network = Network(hidden, random.normal(size=units + 1 if units else x.shape[1]))
    while True:
        yield network
        inputs = network.inputs_to_output(x)
        error = (y - sigmoid(inputs @ network.output)) / len(y)
        values = inputs[:, :units]
        # Back-propagation: a hidden unit answers for the error as far as the output heeds it.
        blame = np.outer(error, network.output[:units]) * values * (1 - values)
        network = Network(
            network.hidden + rate * x.T @ blame, network.output + rate * error @ inputs
        )
