"""Loopback stand-ins for IndexNow and Bing, which refuse what the real services refuse."""

import json
import re
from urllib.error import URLError
from urllib.parse import parse_qsl, urlsplit
from urllib.request import ProxyHandler, build_opener

from tests.support.site import Reply


def as_json(value, status=200):
    return Reply(json.dumps(value), status, type="application/json")


def json_body(request):
    """The request's JSON, or None if it is not labelled as such."""
    is_json = request.headers.get("Content-Type", "").startswith("application/json")
    return json.loads(request.body) if is_json else None


def look_at(url):
    """What an engine finds at an address. A mock looks at loopback only."""
    assert urlsplit(url).hostname == "127.0.0.1"
    try:
        with build_opener(ProxyHandler({})).open(url) as response:
            return response.read().decode()
    except URLError:
        return ""


class Mock:
    """`trouble` is a function of the request; a Reply from it replaces the real answer."""

    def __init__(self, serve):
        self.trouble = lambda request: None
        self.server = serve({"*": lambda request: self.trouble(request) or self.answer(request)})
        self.url, self.requests = self.server.url, self.server.requests

    def answer(self, request):
        raise NotImplementedError


class IndexNow(Mock):
    def __init__(self, serve):
        super().__init__(serve)
        self.batches, self.status = [], 200
        self.settings = f'[indexnow]\nendpoint = "{self.url}/indexnow"\n'

    @property
    def urls(self):
        return sorted(url for batch in self.batches for url in batch["urlList"])

    def answer(self, request):
        body = json_body(request) or {}
        well_formed = body.keys() - {"keyLocation"} == {"host", "key", "urlList"}
        if (request.method, request.path) != ("POST", "/indexnow") or not well_formed:
            return as_json({"errorCode": "InvalidRequestParameters"}, 400)
        if not 0 < len(body["urlList"]) <= 10_000:
            return as_json({"errorCode": "InvalidRequestParameters"}, 400)
        place = body.get("keyLocation", f"http://{body['host']}/{body['key']}.txt")
        covered = all(url.startswith(place.rpartition("/")[0] + "/") for url in body["urlList"])
        own_host = urlsplit(place).netloc == body["host"]
        if not (covered and own_host and re.fullmatch(r"[A-Za-z0-9-]{8,128}", body["key"])):
            return as_json({"errorCode": "InvalidRequestParameters"}, 422)
        if look_at(place).strip() != body["key"]:
            return as_json({"errorCode": "UserForbiddedToAccessSite"}, 403)
        self.batches.append(body)
        return Reply(status=self.status)


class Bing(Mock):
    KEY, CODE = "b1ng5ecre7b1ng5ecre7", "0123ABCD"

    def __init__(self, serve):
        super().__init__(serve)
        self.sites, self.feeds = {}, []  # each site, and whether it is verified
        self.settings = f'[bing]\nendpoint = "{self.url}/json"\ncrawler_list = "{self.url}/bot"\n'

    def answer(self, request):
        address = urlsplit(request.path)
        given = dict(parse_qsl(address.query)) | (json_body(request) or {})
        call, site = f"{request.method} {address.path}", given.get("siteUrl")
        if given.get("apikey") != self.KEY:
            message = f"ERROR!!! InvalidApiKey {given.get('apikey')}"
            return as_json({"ErrorCode": 3, "Message": message}, 400)
        if call == "GET /json/GetUserSites":
            return as_json({"d": [self._site(url) for url in self.sites]})
        if call == "POST /json/AddSite":
            self.sites.setdefault(site, False)
            return as_json({"d": None})
        if call == "POST /json/VerifySite" and site in self.sites:
            proofs = look_at(f"{site}BingSiteAuth.xml") + look_at(site)
            self.sites[site] = f"<user>{self.CODE}<" in proofs or f'"{self.CODE}"' in proofs
            return as_json({"d": self.sites[site]})
        if not self.sites.get(site):
            return as_json({"ErrorCode": 14, "Message": "ERROR!!! NotAuthorized"}, 400)
        if call == "POST /json/SubmitFeed":
            self.feeds.append(given["feedUrl"])
            return as_json({"d": None})
        if call == "GET /json/GetFeeds":
            feed = {"Status": "Success", "UrlCount": 3, "LastCrawled": "/Date(1714979289000-0700)/"}
            return as_json({"d": [{"Url": url, **feed} for url in set(self.feeds)]})
        return Reply("Endpoint not found.", 404)

    def _site(self, url):
        return {
            "__type": "Site:#Microsoft.Bing.Webmaster.Api",
            "Url": url,
            "IsVerified": self.sites[url],
            "AuthenticationCode": self.CODE,
            "DnsVerificationCode": f"f00d.{urlsplit(url).hostname}",
        }
