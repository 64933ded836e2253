"""What predictions are scored against."""

from dataclasses import dataclass, field

from gopredict.model.annotations import Annotations


@dataclass(frozen=True, eq=False)
class Truth:
    """With `scored` genes, exactly those are ranked (the test setting); else those that gained a term."""

    annotations: Annotations
    scored: list[str] = field(default_factory=list)
