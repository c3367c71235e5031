"""Where work in progress leaves its warnings and reports how far it is."""

from collections import Counter
from collections.abc import Callable

# Called with a stage ("crawling"), the items done, and their total if known. Raise to cancel.
Progress = Callable[[str, int, int | None], None]
SHOWN_OF_A_KIND = 10


def legible(text: str) -> str:
    """Text that can be stored, even with a file name that is not in the locale's encoding."""
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    except UnicodeEncodeError:  # half a character, as JSON can hold
        return text.encode("utf-8", "replace").decode()


class Notes:
    """Collects messages for the user. Repeats of one kind are counted, not kept."""

    entries_stay = " Pages that were listed keep their entries and dates."  # of those not seen

    def __init__(self, progress: Progress | None = None) -> None:
        self.progress: Progress = progress or (lambda stage, done, total: None)
        self.failures: list[str] = []
        self._warnings: list[str] = []
        self._kinds: Counter[str] = Counter()

    def warn(self, message: str, kind: str = "") -> None:
        """Notes something that spoils nothing. `kind` is a plural, such as "bad dates"."""
        self._kinds[kind or message] += 1
        if self._kinds[kind or message] <= (SHOWN_OF_A_KIND if kind else 1):
            self._warnings.append(legible(message))

    def fail(self, message: str) -> None:
        """Notes that the result is partial, which makes a command exit 3."""
        if (message := legible(message)) not in self.failures:
            self.failures.append(message)

    @property
    def warnings(self) -> list[str]:
        return self._warnings + [
            f"... and {count - SHOWN_OF_A_KIND:,} more {kind}."
            for kind, count in self._kinds.items()
            if count > SHOWN_OF_A_KIND and kind not in self._warnings
        ]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
