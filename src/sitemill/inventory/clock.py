"""The time by which edits are dated. It does not follow a clock that falls back."""

from datetime import datetime, timedelta

from sitemill.inventory.state import State
from sitemill.model.context import Context
from sitemill.model.errors import SitemillError

_CLOCK_IS_SET = 2012  # a clock that has lost the time starts again from some earlier year
_LEAP = timedelta(days=180)  # between two runs: it may be the clock's mistake


def steady_now(state: State, context: Context) -> datetime:
    """The clock's reading, or a second after the last one if the clock has fallen behind that.

    A clock that comes back from a leap ahead is believed, and so is any under `force`.
    """
    now = context.now
    if now.year < _CLOCK_IS_SET:
        raise SitemillError(
            f"This computer's clock says {now:%Y-%m-%d}, so pages would get wrong dates. "
            "Set the clock and run again."
        )
    last, before_leap = _reading(state, "clock") or now, _reading(state, "clock_before_leap")
    is_back = before_leap and timedelta() <= now - before_leap < last - now
    if now - last > _LEAP:
        state.set("clock_before_leap", last.isoformat())
    elif is_back or context.force:
        state.set("clock_before_leap", "")
    elif now < last:
        if (last - now).days:
            context.notes.warn(
                f"This computer's clock says {now:%Y-%m-%d}, but an earlier build ran on "
                f"{last:%Y-%m-%d}, so edits get that date. Set the clock; or, if it is right now, "
                "build once with --force."
            )
        now = last + timedelta(seconds=1)
    state.set("clock", now.isoformat())
    return now


def _reading(state: State, key: str) -> datetime | None:
    return datetime.fromisoformat(text) if (text := state.get(key)) else None
