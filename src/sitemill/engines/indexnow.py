"""IndexNow: one call tells Bing, Yandex, Seznam, Naver and others which URLs changed."""

from collections.abc import Iterable, Sequence

from sitemill.engines.service import accepted, json_request, refusal
from sitemill.model import urls
from sitemill.net.client import Client
from sitemill.net.messages import Request

ENDPOINT = "https://api.indexnow.org/indexnow"
MAX_URLS = 10_000

_REMEDIES = {
    400: "It calls the request malformed: check [indexnow] endpoint.",
    403: "It does not accept the key. Check that no firewall keeps robots from the key file.",
    422: "It finds that the key or the URLs do not belong to the host. Check --base-url.",
}
_NEW_KEY = "It has not checked the new key yet, which can take some hours: try again later."


def key_hint(key: str) -> str:
    """Enough of the key file's name to find it in a folder."""
    return f"{key[: min(len(key) // 8, 4)]}***.txt"


def key_folder(client: Client, key: str, folders: Iterable[str]) -> str | None:
    """The first of these addresses that serves the key file."""
    for folder in folders:
        response = client.fetch(Request(f"{folder}{key}.txt", max_bytes=4_096))
        if response.ok and response.body.decode("utf-8-sig", "replace").strip() == key:
            return folder
    return None


def send(client: Client, endpoint: str, key: str, folder: str, locs: Sequence[str]) -> bool:
    """Sends URLs below the key file's `folder`. False if the engine has yet to check the key."""
    origin = urls.origin(folder)
    body = {"host": origin.partition("//")[2], "key": key, "urlList": locs}
    if folder != f"{origin}/":
        body["keyLocation"] = f"{folder}{key}.txt"
    response = client.fetch(json_request(endpoint, "POST", body))
    if not accepted(response):
        new_key = b"SiteVerificationNotCompleted" in response.body
        remedy = _NEW_KEY if new_key else _REMEDIES.get(response.status, "")
        raise refusal("IndexNow", response, remedy, key)
    return response.status != 202
