"""The JSON Schema of scenarios, with the installed components, for editors."""

from __future__ import annotations

from typing import Any

from pydantic.json_schema import models_json_schema

from hopfield_sim.components.base import Component
from hopfield_sim.components.registry import Registry
from hopfield_sim.scenario.schema import Scenario


def json_schema(registry: Registry) -> dict[str, Any]:
    kinds = {_kind_of(component): None for component in registry.origins}
    models = [Scenario, *kinds, *registry.origins]
    references, whole = models_json_schema([(model, "validation") for model in models])
    definitions = whole["$defs"]
    names = {model: ref["$ref"].rpartition("/")[2] for (model, _), ref in references.items()}
    for component in registry.origins:
        definition = definitions[names[component]]
        definition["properties"]["type"] = {"const": component.type}
        definition["required"] = ["type"]  # Any other option may come from `vary` or `--set`.
    for kind in kinds:
        members = registry.of_kind(kind.kind).values()
        forms = [{"const": c.type, "description": (c.__doc__ or "").strip()} for c in members]
        forms += [references[component, "validation"] for component in members]
        definitions[names[kind]] = {"anyOf": forms}
    root = definitions.pop(names[Scenario])
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": definitions}


def _kind_of(component: type[Component]) -> Any:
    return next(base for base in component.__mro__ if "kind" in vars(base))
