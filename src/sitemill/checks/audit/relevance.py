"""Is a page about what it says that it is about?"""

from sitemill.checks.audit.group import Cases, Group, quoted
from sitemill.checks.audit.site import Site
from sitemill.checks.audit.wording import is_vague
from sitemill.model.words import telling_words

GROUP = Group("Relevance")
_ENOUGH = 100  # words


@GROUP.rule(
    "unrelated-title",
    "warning",
    "Titles unrelated to the text",
    "No word of the title occurs in the page's headings or text. Search engines rewrite such "
    "titles, and rank the page for neither.",
    "Write a title that says what the text is about.",
)
def unrelated_title(site: Site) -> Cases:
    for page, title in site.own_titles.items():
        detail = page.detail
        if detail.unsaid and page.terms and detail.words >= _ENOUGH and page is not site.home:
            words = set(telling_words(title[:300]))
            if (
                len(words) > 1
                and words.issubset(detail.unsaid)
                and not (detail.is_list or is_vague(title))
            ):
                about = ", ".join(page.terms.split()[:3])
                yield page, f"The title is {quoted(title)}, but the text is about: {about}."


@GROUP.rule(
    "keyword-stuffing",
    "warning",
    "Keyword stuffing",
    "One word makes up a tenth or more of the prose, or fills the title. Search engines take "
    "that for spam.",
    "Write for the reader, and drop the repeats.",
)
def keyword_stuffing(site: Site) -> Cases:
    for page, title in site.own_titles.items():
        if page.detail.repeated:
            word, count = page.detail.repeated
            yield (
                page,
                f"{quoted(word)} occurs {count:,} times in some {page.detail.words:,} words.",
            )
        elif title.count(" ") >= 5 and (words := telling_words(title[:300])):
            word = max(words, key=words.count)
            if words.count(word) >= 4:
                yield page, f"{quoted(word)} occurs {words.count(word)} times in the title."
