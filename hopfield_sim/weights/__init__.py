"""Weights as learning rules give them, and the field stores that run them."""

from hopfield_sim.weights.base import Weights
from hopfield_sim.weights.factors import FactorWeights
from hopfield_sim.weights.matrix import MatrixWeights

__all__ = ["FactorWeights", "MatrixWeights", "Weights"]
