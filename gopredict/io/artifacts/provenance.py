"""Where an output came from."""

import hashlib
import json
import platform
import sys
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import gopredict

Provenance = dict[str, Any]
_LIBRARIES = ("numpy", "scipy", "numba", "pandas", "h5py", "lightgbm", "pyhmmer", "torch", "transformers")


@dataclass
class History:
    """What a command was given. Each input has a `role`, a `path` and a `sha256`, which may be a function that gives
    it. An artifact also has its `content` and its own `provenance`."""

    command: str
    parameters: dict[str, Any] = field(default_factory=dict)
    inputs: list[dict[str, Any]] = field(default_factory=list)
    command_line: str = ""
    _adopted: Provenance | None = None
    # Values from Python come from no file, so nothing says that two such outputs are alike.
    _nonce: str = field(default_factory=lambda: uuid.uuid4().hex)

    def adopt(self, provenance: Provenance) -> None:
        """Merged shards have the provenance of a single run."""
        self.command, self._adopted = provenance["command"], provenance

    @property
    def provenance(self) -> Provenance:
        """The fingerprint is the same whenever the data must be, wherever the inputs lie."""
        inputs = [one | {"sha256": one["sha256"]()} if callable(one["sha256"]) else one for one in self.inputs]
        recipe = [gopredict.__version__, self.command, self.parameters, list(map(identity, inputs)) or self._nonce]
        versions = {name: str(sys.modules[name].__version__) for name in _LIBRARIES if name in sys.modules}
        return self._adopted or {
            "command": self.command,
            "command_line": self.command_line,
            "parameters": dict(self.parameters),
            "inputs": inputs,
            "fingerprint": hashlib.sha256(json.dumps(recipe, sort_keys=True, default=str).encode()).hexdigest(),
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "versions": {"gopredict": gopredict.__version__, "python": platform.python_version(), **versions},
        }


def identity(entry: Mapping[str, Any]) -> dict[str, Any]:
    """All about an input that can change a result."""
    return {key: entry.get(key) for key in ("role", "sha256", "content", "name", "options")}


def sealed(provenance: Provenance) -> str:
    """As JSON, with a checksum of the rest."""
    plain = json.loads(json.dumps(provenance, default=str))
    return json.dumps(plain | {"checksum": _checksum(plain)})


def unsealed(text: str) -> Provenance:
    provenance = json.loads(text)
    if provenance.pop("checksum") != _checksum(provenance):
        raise ValueError("the checksum of the provenance differs")
    return provenance


def _checksum(provenance: Provenance) -> str:
    return hashlib.sha256(json.dumps(provenance).encode()).hexdigest()[:16]


def raw_files(provenance: Provenance) -> list[dict[str, Any]]:
    """The users' files behind an output, through every stage."""
    found = {}
    for entry in provenance.get("inputs", []):
        for file in raw_files(entry["provenance"]) if "provenance" in entry else [entry]:
            found[file["path"], file["sha256"], file.get("role")] = file
    return list(found.values())


def made_from(output: Provenance, source: Provenance) -> bool:
    """Whether the source is behind the output, at any remove, or came from the same command."""
    earlier = (entry["provenance"] for entry in output.get("inputs", []) if "provenance" in entry)
    return output["fingerprint"] == source["fingerprint"] or any(made_from(one, source) for one in earlier)
