"""Methods with changed parts, written METHOD:key=value, and the studies that are made of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gopredict.errors import UserError
from gopredict.settings import METHODS, SEED, STUDIES, Method, named_method, require_choice

_PLAIN = "swsn-albias:bias=plain"
_STUDIES = {
    "methods": ("swsn-albias", "genemania", "sw-sibling", "sw-hlbias"),
    "negatives": (
        "swsn-albias",
        *(
            f"{_PLAIN}:weighting=sw:negatives={rule}:name=SW, plain, {rule} negatives"
            for rule in ("sibling", "annotated", "prior")
        ),
    ),
    "weights": (
        f"{_PLAIN}:weighting=sw:negatives=prior:name=SW, plain, prior negatives",
        f"{_PLAIN}:name=SWSN, plain, prior negatives",
        f"{_PLAIN}:negatives=oracle:name=SWSN, plain, oracle negatives",
    ),
    "baselines": ("swsn-albias", "prior", "count", "degree", "voting"),
}


def method_groups(
    methods: Mapping[str, Method] | Sequence[str], studies: Sequence[str], networks: Sequence[str], seed: int
) -> dict[str, dict[str, Method]]:
    """The chosen methods and each study's, by name. A seed other than the default is all methods' seed."""
    groups = (
        {"chosen": distinct_methods(methods.items() if isinstance(methods, Mapping) else map(parse_variant, methods))}
        if methods
        else {}
    )
    groups |= {name: _study(name, networks) for name in studies or ([] if methods else STUDIES[:-1])}
    seeded = {"seed": seed} if seed != SEED else {}
    return {group: {name: method.changed(seeded) for name, method in own.items()} for group, own in groups.items()}


def _study(name: str, networks: Sequence[str]) -> dict[str, Method]:
    require_choice(name, STUDIES, "study")
    if name != "networks":
        return dict(map(parse_variant, _STUDIES[name]))
    if len(networks) < 2:
        raise UserError("leaving a network out needs at least two networks")
    whole = METHODS["swsn-albias"]
    return {"swsn-albias": whole} | {f"without {network}": replace(whole, without=network) for network in networks}


def parse_variant(text: str) -> tuple[str, Method]:
    """The variant's name in tables, and the method."""
    base, *changes = text.split(":")
    name, method = text, named_method(base)
    for change in changes:
        key, _, value = change.partition("=")
        key = key.replace("-", "_")
        if key == "name":
            name = value
        elif key in ("fit_negatives", "without"):
            method = replace(method, fit_negatives=value) if key == "fit_negatives" else replace(method, without=value)
        elif key in method.parameters:
            method = method.changed({key: _parsed(key, value, type(method.parameters[key]))})
        else:
            keys = ", ".join(["name", "fit_negatives", "without", *method.parameters])
            raise UserError(f"{text}: unknown key {key!r}; there are {keys.replace('_', '-')}")
    return name, method


def distinct_methods(named: Iterable[tuple[str, Method]]) -> dict[str, Method]:
    methods: dict[str, Method] = {}
    for name, method in named:
        if methods.setdefault(name, method) != method:
            raise UserError(f"two different methods are called {name!r}: give one of them another :name=")
    return methods


def _parsed(key: str, text: str, kind: type) -> Any:
    try:
        return {"yes": True, "no": False}[text.lower()] if kind is bool else kind(text)
    except KeyError, ValueError:
        raise UserError(f"{key}={text} must be {'yes or no' if kind is bool else 'a number'}") from None
