"""What every source is handed."""

from datetime import UTC, datetime

from msgspec import Struct, field

from sitemill.model.notes import Notes
from sitemill.model.settings import Settings


def time_of_run(given: datetime | None = None) -> datetime:
    """In UTC: the caller's, or else the clock's to the second."""
    return given.astimezone(UTC) if given else datetime.now(UTC).replace(microsecond=0)


class Context(Struct):
    """The settings, the place for messages, and the time at which the run began."""

    settings: Settings
    notes: Notes = field(default_factory=Notes)
    now: datetime = field(default_factory=time_of_run)
    force: bool = False  # the owner vouches for a change that looks like an accident
