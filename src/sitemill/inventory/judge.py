"""The one decision on a URL: is it listed, and with what values?"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sitemill.model import patterns
from sitemill.model.context import Context
from sitemill.model.entry import Extras, decode_extras, encode_extras
from sitemill.model.errors import SettingsError
from sitemill.model.reason import Reason
from sitemill.model.settings import Rule, Url
from sitemill.model.tidy import lastmod_text, priority_text
from sitemill.model.tidy_extras import without_old_news


class Decision(NamedTuple):
    """A row of the table `url`, and also what one source would have that row be."""

    reason: str | None = None
    detail: str | None = None
    lastmod: str | None = None
    changefreq: str | None = None
    priority: str | None = None
    extras: str | None = None
    section: str | None = None


class Judge:
    """Values count in this order: set by hand, set by a rule, stated, read from the page, computed.

    `blocked_by` names the line of robots.txt that forbids a URL.
    """

    def __init__(
        self,
        context: Context,
        base_url: str,
        by_hand: Mapping[str, Decision],
        computed: Mapping[str, Decision],
        blocked_by: Callable[[str], str | None] | None,
    ) -> None:
        self.base_url, self.by_hand = base_url, by_hand
        self._now, self._computed, self._blocked_by = context.now, computed, blocked_by
        settings = replace(context.settings, base_url=base_url)
        self._excluded_by = patterns.exclusion(settings)
        rules = [(patterns.matcher(rule, base_url), values_of(rule)) for rule in settings.rules]
        self._rules = [(matches, values) for matches, values in rules if any(values)]
        self.has_rules = bool(self._rules or self._excluded_by or blocked_by or computed)

    def has_a_say(self, loc: str) -> bool:
        """Whether any setting or line of robots.txt bears on this URL."""
        for matches, _ in self._rules:
            if matches(loc):
                return True
        return loc in self._computed or self.objection(loc) is not None

    def decide(self, loc: str, claims: Sequence[Decision]) -> Decision:
        """`claims` come with stated values first."""
        if objection := self.objection(loc):
            return objection
        against = [claim for claim in claims if claim.reason]
        vetoes = [claim for claim in against if Reason(claim.reason or "").vetoes]
        if vetoes or len(against) == len(claims):
            return Decision(*(vetoes or against)[0][:2])
        voices = [
            self.by_hand.get(loc),
            *[values for matches, values in self._rules if matches(loc)],
            *[claim for claim in claims if not claim.reason],
            self._computed.get(loc),
        ]
        decision, *lesser = filter(None, voices)
        for voice in lesser:
            decision = Decision._make([a or b for a, b in zip(decision, voice, strict=True)])
        if decision.extras:
            return decision._replace(extras=self._extras([c.extras for c in claims if c.extras]))
        return decision

    def objection(self, loc: str) -> Decision | None:
        """What speaks against a URL, whatever the sources say."""
        if not loc.startswith(self.base_url):
            return Decision(Reason.OUT_OF_SCOPE.value, f"not under {self.base_url}")
        if (edit := self.by_hand.get(loc)) and edit.reason:
            return Decision(edit.reason, edit.detail)
        if self._excluded_by and (setting := self._excluded_by(loc)):
            return Decision(Reason.EXCLUDED.value, setting)
        if self._blocked_by and (line := self._blocked_by(loc)):
            return Decision(Reason.ROBOTS.value, line)
        return None

    def _extras(self, texts: list[str]) -> str | None:
        if len(texts) == 1 and '"news":' not in texts[0]:
            return texts[0]
        offered = list(map(decode_extras, texts))
        first = {
            name: value
            for extras in reversed(offered)
            for name in Extras.__struct_fields__
            if (value := getattr(extras, name))
        }
        return encode_extras(without_old_news(Extras(**first), self._now))


def values_of(setting: Rule | Url) -> Decision:
    try:
        lastmod = None if setting.lastmod is None else lastmod_text(setting.lastmod)
    except ValueError as error:
        raise SettingsError(f"A `lastmod` in the settings is wrong: {error}") from None
    return Decision(
        lastmod=lastmod,
        changefreq=setting.changefreq,
        priority=None if setting.priority is None else priority_text(setting.priority),
        section=setting.section if isinstance(setting, Rule) else None,
    )
