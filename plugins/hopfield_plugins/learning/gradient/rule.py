"""Training the weights by gradient, with four remedies for overfitting."""

from __future__ import annotations

import logging
import math
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

import hopfield_sim as hs
from hopfield_plugins.learning.gradient import evidence, optimizers
from hopfield_plugins.learning.gradient.course import Course
from hopfield_plugins.learning.gradient.losses import (
    LOSSES,
    Fit,
    FreeFit,
    GraphFit,
    HiddenFit,
    PairFit,
    Pairs,
    symmetric,
)

_log = logging.getLogger("hopfield_sim.gradient")
_HELD_OUT = 0.2
_ROUNDS = 100  # of re-estimating the decay


class Gradient(hs.LearningRule):
    """Trains each unit to predict itself from the others (MacKay, algorithm 42.9)."""

    type = "gradient"
    iterative = takes_graph = True
    loss: Literal["logistic", "mpf"] = Field("logistic", description="Or minimum probability flow.")
    optimizer: hs.Optimizer = Field("l-bfgs", validate_default=True, description="How to descend.")
    rate: optimizers.Rate = Field(
        "optimal", title="learning rate", description="For an optimizer that has a rate."
    )
    line_search: optimizers.LineMethod = Field("brent", description="For `line-search`.")
    decay: Literal["evidence"] | Annotated[float, Field(ge=0)] = Field(
        0.1,
        title="weight decay",
        description="The weight decay, or `evidence` to estimate it from the examples.",
    )
    early_stopping: bool = Field(
        False,
        description="Hold out 20% of the examples, and keep the iterate that suits them best.",
    )
    hidden: int | None = Field(
        None, ge=1, title="hidden units", description="Train W = UUᵀ, with this many columns in U."
    )
    free: Annotated[Pairs, Field(min_length=1)] | None = Field(
        None, description="Train only the weights of these pairs of units. The rest keep Hebb's."
    )
    start: Literal["zero", "hebb"] | tuple[Annotated[float, Field(ge=-1e6, le=1e6)], ...] = Field(
        "zero", description="The first weights: `zero`, `hebb`, or a number for each `free` pair."
    )
    max_iterations: int | None = Field(
        None, ge=0, description="By default 5,000, or 100,000 for nelder-mead."
    )

    @model_validator(mode="after")
    def _remedies_agree(self) -> Self:
        if self.decay == "evidence" and (self.hidden or self.early_stopping):
            message = "the evidence is taken at the minimum over all weights"
            raise hs.InputError(f"{message}, so not with `hidden` or `early_stopping`", "decay")
        if self.hidden and self.start != "zero":
            raise hs.InputError("hidden units start from small random values", "start")
        return self

    @model_validator(mode="after")
    def _free_weights_fit(self) -> Self:
        free = self.free or ()
        if free and self.hidden:
            raise hs.InputError("with `hidden` units no weight moves alone", "free")
        if len({frozenset(pair) for pair in free if pair[0] != pair[1]}) < len(free):
            raise hs.InputError("give pairs of different units, and each pair once", "free")
        if isinstance(self.start, tuple) and (len(self.start) != len(free) or not free):
            raise hs.InputError(f"give a number for each of the {len(free)} `free` pairs", "start")
        return self

    def check(self, outline: hs.Outline) -> None:
        if not outline.sparse:
            self._check_size(outline.size)

    def check_graph(self) -> None:
        for name in "hidden", "free":
            if getattr(self, name):
                message = f"`{name}` leaves weights between all units, whatever the `connectivity`"
                raise hs.InputError(message, name)

    def learn(self, lesson: hs.Lesson) -> hs.Weights:
        examples, held_out = lesson.patterns.values, None
        if lesson.graph:
            self._check_edges(lesson.graph)
        else:
            self._check_size(lesson.patterns.size)
        if self.early_stopping:
            if len(examples) < 2:
                raise hs.InputError("it takes two examples to hold one out", "early_stopping")
            cut = max(1, round(_HELD_OUT * len(examples)))
            held_out, examples = np.split(lesson.rng.permutation(examples), [cut])
        fit, optimizer = self.fit(examples, lesson.copies, lesson.graph), self.tuned(self.optimizer)
        for name in "rate", "line_search":
            given = getattr(self, name) != Gradient.model_fields[name].default
            if given and name not in type(optimizer).model_fields:
                _log.warning("the optimizer %s has no `%s`, so it is ignored", optimizer.type, name)
        limit = optimizer.patience if self.max_iterations is None else self.max_iterations
        course = Course(fit, lesson, held_out, limit)
        x = course.run(optimizer, self.first(fit, lesson))
        if self.decay == "evidence":
            x = self._follow_evidence(fit, course, x, lesson.findings)
        lesson.findings.update(course.conclude())
        return fit.weights(x)

    def _follow_evidence(
        self, fit: Fit, course: Course, x: np.ndarray, findings: dict[str, Any]
    ) -> np.ndarray:
        for _ in range(_ROUNDS):
            effective = evidence.effective_parameters(fit, x)
            findings |= {"decay": fit.decay, "effective_parameters": effective}
            decay = evidence.next_decay(effective, x)
            if not course.converged or math.isclose(decay, fit.decay, rel_tol=1e-3):
                return x
            fit.decay = decay
            x = course.run(self.tuned(self.optimizer), x)
        course.converged = False
        return x

    def fit(self, examples: np.ndarray, copies: int, graph: hs.Graph | None = None) -> Fit:
        given = examples, LOSSES[self.loss], 1.0 if self.decay == "evidence" else self.decay
        if graph:
            return GraphFit(*given, graph)
        if self.free:
            return FreeFit(*given, self.free, _hebb(examples, copies))
        return (HiddenFit if self.hidden else PairFit)(*given)

    def first(self, fit: Fit, lesson: hs.Lesson) -> np.ndarray:
        """The parameters at the start."""
        if graph := lesson.graph:
            sums = graph.products(fit.examples, fit.examples)[graph.leading]
            return np.asarray(sums * (self.start == "hebb") / (lesson.neighbours * lesson.copies))
        if not isinstance(fit, PairFit):  # U = 0 has no gradient.
            return np.asarray(
                lesson.rng.normal(0, 0.1 * fit.size**-0.5, fit.size * (self.hidden or 0))
            )
        if isinstance(self.start, tuple):
            return np.array(self.start)
        hebb: np.ndarray = _hebb(fit.examples, lesson.copies)[fit.pairs]
        return hebb if self.start == "hebb" else np.zeros(hebb.size)

    def tuned(self, optimizer: hs.Optimizer) -> hs.Optimizer:
        """An optimiser, with those of its options that were given here."""
        ours, theirs = Gradient.model_fields, type(optimizer).model_fields
        given = {name: getattr(self, name) for name in ours.keys() & theirs.keys()}
        changed = {name: value for name, value in given.items() if value != ours[name].default}
        return optimizer.model_copy(update=changed)

    def _check_edges(self, graph: hs.Graph) -> None:
        if not graph.edges:
            raise hs.InputError("the graph has no edge, so there is no weight to train")
        self.optimizer.check_size(int(graph.leading.sum()))
        hs.require_memory(200 * graph.edges, f"training {graph.edges:,} weights", power=1)

    def _check_size(self, size: int) -> None:
        if size < 2 or (self.hidden or 0) > size:
            raise hs.InputError("training needs two units, and no more hidden units than those")
        if any(not 0 <= unit < size for pair in self.free or () for unit in pair):
            raise hs.InputError(f"units count from 0 to {size - 1}", "free")
        pairs = len(self.free) if self.free else size * (size - 1) // 2
        self.optimizer.check_size(size * self.hidden if self.hidden else pairs)
        hs.require_memory(200 * size**2, f"training the weights of {size:,} units", power=2)


def _hebb(examples: np.ndarray, copies: int) -> np.ndarray:
    return symmetric(examples.T @ examples / (2 * examples.shape[1] * copies))
