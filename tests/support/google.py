"""A loopback stand-in for Google. Its paths, fields and scopes are the discovery documents'."""

import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import jwt

from tests.support.engines import Mock, as_json, json_body, look_at
from tests.support.needs import shared
from tests.support.site import Reply

EMAIL = "sitemill@project.iam.gserviceaccount.example"
SCOPE = "https://www.googleapis.com/auth/"
FILE, TAG = "google1a2b3c4d5e6f7a8b.html", "m3ta-t0ken"


@cache
def key_pair():
    key = rsa.generate_private_key(65537, 2048)
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    return key.private_bytes(pem, form, serialization.NoEncryption()).decode(), public


@cache
def discovered():
    """Every method of the two APIs, with a pattern for its path and the schemas it refers to."""

    def methods(node):
        yield from node.get("methods", {}).values()
        for resource in node.get("resources", {}).values():
            yield from methods(resource)

    found = []
    for name in "searchconsole", "siteVerification":
        api = json.loads(shared(f"data/google-discovery/{name}.v1.json").read_text("utf-8"))
        for method in methods(api):
            path = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/:]+)", api["servicePath"] + method["path"])
            found.append((re.compile(f"/{path}"), method, api["schemas"]))
    return found


def fits(value, schema, schemas):
    schema = schemas[schema["$ref"]] if "$ref" in schema else schema
    if schema["type"] == "object":
        known = schema["properties"]
        return all(name in known and fits(v, known[name], schemas) for name, v in value.items())
    if schema["type"] == "array":
        return all(fits(item, schema["items"], schemas) for item in value)
    if "enum" in schema:  # the API takes siteOwner as well as SITE_OWNER
        return value.replace("_", "").upper() in {name.replace("_", "") for name in schema["enum"]}
    kinds = {"string": str, "boolean": bool, "integer": int, "number": int | float}
    return isinstance(value, kinds[schema["type"]])


def fault(status, message):
    return as_json({"error": {"code": status, "message": message}}, status)


class Google(Mock):
    def __init__(self, serve):
        discovered()
        super().__init__(serve)
        self.sites = {}  # each property, and the account's permission
        self.submitted, self.inspected, self.owners, self.dns = [], [], [], []
        self.shown, self.not_indexed = [], {}  # URLs with impressions; URLs with their reasons
        self.quota, self.page_size, self.revoked, self.tokens = 2_000, 25_000, False, {}
        self.settings = (
            f'[google]\nendpoint = "{self.url}"\nverification_endpoint = "{self.url}"\n'
            f'token_endpoint = "{self.url}/token"\ncrawler_list = "{self.url}/bot"\n'
        )

    def service_account(self):
        return self._saved(type="service_account", client_email=EMAIL, private_key=key_pair()[0])

    def signed_in_user(self, scope):
        """The refresh token names the scope that was granted."""
        secrets = {"client_secret": "cl1ent-5ecret", "refresh_token": f"r3fresh-{scope}"}
        return self._saved(type="authorized_user", client_id="app", **secrets)

    def _saved(self, **fields):
        Path("google.json").write_text(json.dumps({**fields, "token_uri": f"{self.url}/token"}))
        return str(Path("google.json").resolve())

    def answer(self, request):
        address = urlsplit(request.path)
        if address.path == "/token":
            return self._token(dict(parse_qsl(request.body.decode())))
        for pattern, method, schemas in discovered():
            if (found := pattern.fullmatch(address.path)) and method[
                "httpMethod"
            ] == request.method:
                given = {name: unquote(value) for name, value in found.groupdict().items()}
                return self._call(request, method, schemas, given | dict(parse_qsl(address.query)))
        return fault(404, "Not found.")

    def _token(self, form):
        if self.revoked:
            words = "Token has been expired or revoked."
            return as_json({"error": "invalid_grant", "error_description": words}, 400)
        if "assertion" in form:
            scopes = jwt.decode(form["assertion"], key_pair()[1])["scope"].split()
        else:
            scopes = [SCOPE + form["refresh_token"].removeprefix("r3fresh-")]
        self.tokens[token := f"ya29.acce55-{len(self.requests)}"] = set(scopes)
        return as_json({"access_token": token, "expires_in": 3600})

    def _call(self, request, method, schemas, given):
        scopes = self.tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        body = json_body(request) or {}
        if scopes is None:
            return fault(401, "Request had invalid authentication credentials.")
        if scopes.isdisjoint(method["scopes"]):
            return fault(403, "Request had insufficient authentication scopes.")
        if request.method != "GET" and "Content-Length" not in request.headers:
            return fault(411, "Length required.")
        sound = fits(body, method["request"], schemas) if "request" in method else not request.body
        if not sound or given.keys() - method.get("parameters", {}).keys():
            return fault(400, "Invalid JSON payload received.")
        name, given = "_".join(method["id"].split(".")[-2:]).lower(), given | body
        level = self.sites.get(given.get("siteUrl"), "siteUnverifiedUser")
        enough = ["siteOwner", "siteFullUser"] + ["siteRestrictedUser"] * ("submit" not in name)
        if "siteUrl" in given and name != "sites_add" and level not in enough:
            return fault(403, f"User does not have sufficient permission for {given['siteUrl']}.")
        result = getattr(self, name)(**given)
        if isinstance(result, dict):
            assert fits(result, method["response"], schemas)
            return as_json(result)
        return result or Reply(status=204)

    def sites_list(self):
        entries = [{"siteUrl": url, "permissionLevel": level} for url, level in self.sites.items()]
        return {"siteEntry": entries} if entries else {}

    def sites_add(self, siteUrl):
        self.sites[siteUrl] = "siteOwner" if self.owners else "siteUnverifiedUser"

    def sitemaps_submit(self, siteUrl, feedpath):
        if not _within(siteUrl, feedpath):
            return fault(400, "Could not process sitemap.")
        return self.submitted.append((siteUrl, feedpath))

    def sitemaps_list(self, siteUrl, sitemapIndex=None):
        counts = {"contents": [{"type": "web", "submitted": "3", "indexed": "0"}]}
        if sitemapIndex:
            child = sitemapIndex.replace(".xml", "-1.xml")
            return {"sitemap": [{"path": child, "errors": "2", "warnings": "1", **counts}]}
        paths = {path for site, path in self.submitted if site == siteUrl}
        found = [{"path": path, "isPending": True, "isSitemapsIndex": True} for path in paths]
        return {"sitemap": found} if found else {}

    def searchanalytics_query(self, startDate, endDate, dimensions, rowLimit, startRow=0, **_):
        if rowLimit > 25_000 or startDate > endDate or dimensions != ["page"]:
            return fault(400, "Invalid query.")
        urls = self.shown[startRow : startRow + min(rowLimit, self.page_size)]
        return {"rows": [{"keys": [url], "impressions": 4} for url in urls]} if urls else {}

    def index_inspect(self, inspectionUrl, siteUrl):
        if not _within(siteUrl, inspectionUrl):
            return fault(403, "You do not own this site, or the URL is not part of this property.")
        if len(self.inspected) >= self.quota:
            return fault(429, f"Quota exceeded for {siteUrl}.")
        self.inspected.append(inspectionUrl)
        reason = self.not_indexed.get(inspectionUrl)
        result = {
            "verdict": "NEUTRAL" if reason else "PASS",
            "coverageState": reason or "Submitted and indexed",
            "lastCrawlTime": "2024-05-06T07:08:09Z",
            "googleCanonical": siteUrl if "canonical" in (reason or "") else inspectionUrl,
        }
        result = {"verdict": "VERDICT_UNSPECIFIED"} if reason == "" else result
        return {"inspectionResult": {"indexStatusResult": result}}

    def webresource_gettoken(self, site, verificationMethod):
        token = {
            ("SITE", "FILE"): FILE,
            ("SITE", "META"): f'<meta name="google-site-verification" content="{TAG}" />',
            ("INET_DOMAIN", "DNS_TXT"): f"google-site-verification={TAG}",
        }.get((site["type"], verificationMethod))
        return (
            {"method": verificationMethod, "token": token} if token else fault(400, "Bad method.")
        )

    def webresource_insert(self, site, verificationMethod):
        place = site["identifier"]
        if verificationMethod == "FILE":
            found = look_at(place + FILE).strip() == f"google-site-verification: {FILE}"
        elif verificationMethod == "META":
            found = TAG in look_at(place).partition("</head>")[0]
        else:
            found = (place, f"google-site-verification={TAG}") in self.dns
        if not found:
            return fault(400, "The necessary verification token could not be found on your site.")
        self.owners = self.owners or [EMAIL]
        return {"id": quote(place, safe=""), "site": site, "owners": self.owners}

    def webresource_update(self, id, site, owners):
        self.owners = owners
        return {"id": id, "site": site, "owners": owners}


def _within(site, url):
    if site.startswith("sc-domain:"):
        return f".{urlsplit(url).hostname}".endswith(f".{site.removeprefix('sc-domain:')}")
    return url.startswith(site)
