"""OAI-PMH repositories as a source."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from sitemill.formats.feeds.oai import parse_oai
from sitemill.model.context import Context
from sitemill.model.errors import IncompleteError, SourceError
from sitemill.model.reason import Reason
from sitemill.model.settings import Settings
from sitemill.sources import oai
from tests.support import published
from tests.support.needs import shared
from tests.support.site import Reply

HOME = "https://repository.example"


def answer(body):
    return f"<OAI-PMH><request>{HOME}/oai</request>{body}</OAI-PMH>"


def listing(*records, token=""):
    resumption = f"<resumptionToken>{token}</resumptionToken>"
    return answer(f"<ListRecords>{''.join(records)}{resumption}</ListRecords>")


def record(number, *links, deleted=False):
    links = links or ["https://doi.example/1", f"{HOME}/a.pdf", f"{HOME}/handle/10/{number}"]
    header = f"<identifier>oai:repository:10/{number}</identifier><datestamp>2024-03-05</datestamp>"
    if deleted:
        return f'<record><header status="deleted">{header}</header></record>'
    names = "".join(f"<dc:identifier>{link}</dc:identifier>" for link in links)
    return f"<record><header>{header}</header><metadata><o:dc>{names}</o:dc></metadata></record>"


def repository(serve, pages):
    """`pages` maps a resumption token (None for the first page) to its answer."""

    def reply(request):
        query = dict(parse_qsl(urlsplit(request.path).query))
        if "verb" not in query:
            return Reply(answer('<error code="badVerb"/>'), 400, type="text/xml")
        return pages[query.get("resumptionToken")]

    return serve({"*": reply})


def harvest(target, context=None):
    batches = oai.read(target, context or Context(Settings()))
    return [(loc.removeprefix(HOME), batch.reason) for batch in batches for loc in batch.loc]


def test_later_pages_are_asked_for_by_their_token_alone(serve):
    site = repository(
        serve, {None: listing(record(1), token="a/b&amp;c"), "a/b&c": listing(record(2))}
    )
    found = harvest(f"{site.url}/oai?page=oai&verb=Identify&set=maps")
    assert found == [("/handle/10/1", None), ("/handle/10/2", None)]
    assert site.paths == [
        "/oai?page=oai&verb=ListRecords&metadataPrefix=oai_dc&set=maps",
        "/oai?page=oai&verb=ListRecords&resumptionToken=a%2Fb%26c",
    ]


def test_a_deleted_record_leaves_the_sitemap(serve, cli):
    pages = {None: listing(*map(record, range(1, 21)))}
    site = repository(serve, pages)
    assert cli("build", f"{site.url}/oai").exit_code == 0
    assert published.values("lastmod", without=HOME)["/handle/10/1"] == "2024-03-05"
    pages[None] = listing(record(1, deleted=True), *map(record, range(2, 21)))
    assert cli("build", f"{site.url}/oai").exit_code == 0
    assert published.locs(without=f"{HOME}/handle/10/") == sorted(map(str, range(2, 21)))


def test_a_deleted_page_is_not_guessed_from_unlike_addresses(serve):
    records = record(1), record(2, f"{HOME}/a-title"), record(3, deleted=True)
    context = Context(Settings())
    found = harvest(repository(serve, {None: listing(*records)}).url, context)
    assert [reason for _, reason in found] == [None, None]
    assert "1 deleted record" in context.notes.warnings[0]


@pytest.mark.parametrize(
    "second", [answer('<error code="badResumptionToken"/>'), listing(token="x"), listing()[:-5]]
)
def test_a_harvest_that_breaks_off_or_loops_is_incomplete(serve, second):
    site = repository(serve, {None: listing(record(1), token="x"), "x": second})
    batches = oai.read(site.url, Context(Settings()))
    assert len(next(batches)) == 1
    with pytest.raises(IncompleteError):
        list(batches)


def test_the_recorded_harvest(serve):
    files = {path.name: path.read_text("utf-8") for path in shared("data/oai-pmh").glob("*.xml")}
    for verb, total in ("ListRecords", 8), ("ListIdentifiers", 4):
        records = [r for name in files if verb in name for r in parse_oai(files[name]).records]
        assert (len(records), sum(not r.deleted for r in records)) == (total, total // 2)
    site = repository(serve, {None: files["ListRecords.xml"], **files})
    assert harvest(site.url) == [
        ("http://test.example.com/publication/1585322", None),
        ("http://test.example.com/publication/1585310", Reason.DELETED),
    ]
    assert len(site.paths) == 4


def test_the_recorded_errors():
    assert harvest(str(shared("data/oai-pmh/noRecordsMatch.xml"))) == []
    for code in "badArgument", "badResumptionToken", "cannotDisseminateFormat":
        with pytest.raises(SourceError, match=f": {code}"):
            harvest(str(shared(f"data/oai-pmh/{code}.xml")))
