"""LightGBM, loaded only when a ranker is fitted."""

from typing import Any

from gopredict.errors import UserError


def require_lightgbm() -> Any:
    """The module. It needs the system's OpenMP library, which pip does not install."""
    try:
        import lightgbm
    except OSError as error:
        raise UserError(
            f"training a ranker needs LightGBM, which cannot load ({error}): install the package libgomp1 "
            "(Debian, Ubuntu), libgomp (Fedora, RHEL, conda) or libomp (Homebrew)"
        ) from None
    except ImportError as error:
        raise UserError(f"training a ranker needs LightGBM ({error}): run `pip install lightgbm`") from None
    return lightgbm
