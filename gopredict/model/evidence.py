"""GO evidence codes and filters over them."""

from collections.abc import Iterable
from dataclasses import dataclass

from gopredict.errors import UserError
from gopredict.settings import REFERENCE_CODES, Settings

EXPERIMENTAL = ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP")
CODES = (*EXPERIMENTAL, *"IBA IBD IKR IRD IMR ISS ISO ISA ISM IGC RCA TAS NAS IC NR IEA ND".split())  # noqa: SIM905
ELECTRONIC = "IEA"
NO_DATA = "ND"
UNSTATED = ""


@dataclass(frozen=True)
class Evidence(Settings):
    """Which codes count. Items are codes or the groups `experimental`, `curated` (all but IEA) and `all`.

    ND never counts: it says that nothing is known. A file that states no evidence passes every filter.
    """

    include: tuple[str, ...] = ("curated",)
    exclude: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        for item in (*self.include, *self.exclude):
            if item.upper() not in (*CODES, "EXPERIMENTAL", "CURATED", "ALL") and ":" not in item:
                raise UserError(f"unknown evidence code {item!r}: use experimental, curated, all or {', '.join(CODES)}")

    def accepts(self, code: str) -> bool:
        if code == UNSTATED:
            return True
        return code != NO_DATA and _covers(self.include, code) and not _covers(self.exclude, code)


TRUTH_EVIDENCE = Evidence(("experimental",))
REFERENCE_EVIDENCE = Evidence(REFERENCE_CODES)


def _covers(items: Iterable[str], code: str) -> bool:
    groups = {"EXPERIMENTAL": code in EXPERIMENTAL, "CURATED": code != ELECTRONIC, "ALL": True}
    return any(groups.get(item.upper(), item.upper() == code) for item in items)
