"""Methods with changed parts, written METHOD:key=value, and the studies that are made of them."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import Any

from gopredict.errors import UserError
from gopredict.settings import METHODS, STUDIES, Method, require_choice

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


def study(name: str, networks: Sequence[str]) -> dict[str, Method]:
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
    require_choice(base, tuple(METHODS), "method")
    name, method = text, METHODS[base]
    for change in changes:
        key, _, value = change.partition("=")
        key = key.replace("-", "_")
        if key == "name":
            name = value
        elif key in ("weighting", "fit_negatives", "without"):
            method = _changed(method, key, value)
        elif part := next((p for p in ("bias", "solve", "learning") if key in _keys(getattr(method, p))), None):
            changed: dict[str, Any] = {part: _changed(getattr(method, part), key, value)}
            method = replace(method, **changed)
        else:
            keys = ["name", "weighting", "fit_negatives", "without", *_keys(method.bias), *_keys(method.solve), "iea"]
            raise UserError(f"{text}: unknown key {key!r}; there are {', '.join(keys).replace('_', '-')}")
    return name, method


def distinct_methods(named: Iterable[tuple[str, Method]]) -> dict[str, Method]:
    methods: dict[str, Method] = {}
    for name, method in named:
        if methods.setdefault(name, method) != method:
            raise UserError(f"two different methods are called {name!r}: give one of them another :name=")
    return methods


def _keys(settings: Any) -> list[str]:
    return [field.name for field in fields(settings)]


def _changed(settings: Any, key: str, text: str) -> Any:
    kind = type(getattr(settings, key))
    try:
        value = {"yes": True, "no": False}[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise UserError(f"{key}={text} must be {'yes or no' if kind is bool else 'a number'}") from None
    return replace(settings, **{key: value})
