"""A target that fsspec reaches: S3, SFTP and the like."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from threading import Lock
from urllib.parse import urlsplit

from sitemill.model.errors import SettingsError, SitemillError, needs_extra
from sitemill.model.urls import redact

_CONTENT_TYPES = {
    ".xml": "application/xml",
    ".gz": "application/gzip",  # with no Content-Encoding: the file itself is the archive
    ".atom": "application/atom+xml",
    ".html": "text/html; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
}
# Stores that replace a file in one step, and their keyword for its content type.
_OBJECT_STORES = {
    "s3": "ContentType",
    "s3a": "ContentType",
    "gs": "content_type",
    "gcs": "content_type",
}
_VERSION_KEYS = "ETag", "etag", "mtime", "modify", "last_modified", "created"
_KEY_FILE = re.compile(r"(?<![\w-])(?!sitemap-\d)[\w-]{8,}\.txt")  # its name is the secret
_S3_ADVICE = (
    "Check the bucket's name, the credentials (AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "
    "or AWS_PROFILE) and, for a service other than Amazon's, AWS_ENDPOINT_URL."
)


class Remote:
    """Stages each file on this machine, and sends it when it is installed."""

    def __init__(self, url: str) -> None:
        self._shown = redact(url)
        self._scheme = url.partition("://")[0]
        self._advice = _S3_ADVICE if "s3" in self._scheme else "Check the address and the login."
        self._staging: TemporaryDirectory[str] | None = None
        self._lock = Lock()  # several threads call us, and an FTP connection serves only one
        if self._scheme in ("http", "https"):
            raise SettingsError(
                f"Files cannot be written to {self._shown}. Give -o a folder or an address such "
                "as s3://bucket/path, and give the public address to --sitemap-url."
            )
        if self._scheme in _OBJECT_STORES and ":" in urlsplit(url).netloc.partition("@")[0]:
            raise SettingsError(
                f"Write the output as {self._scheme}://bucket/path. "
                "Credentials and the endpoint come from the environment."
            )
        with needs_extra("s3"):
            import fsspec

            if "s3" in self._scheme:
                import s3fs  # noqa: F401
        try:
            fsspec.get_filesystem_class(self._scheme)
        except (ImportError, ValueError) as error:
            raise SettingsError(f"Cannot write to {self._shown}: {error}") from None
        with self._explained("reach"):
            self._files, root = fsspec.url_to_fs(url, skip_instance_cache=True)
        self._root = root.rstrip("/")

    def stamps(self) -> dict[str, str]:
        listing = []
        with self._explained("list"):
            self._files.invalidate_cache()
            try:
                listing = self._files.ls(f"{self._root}/", detail=True)
            except FileNotFoundError as error:
                if "bucket does not exist" in str(error):  # a folder is made when it is needed
                    raise
        return {
            name: ":".join(str(file[key]) for key in ("size", *_VERSION_KEYS) if key in file)
            for file in listing
            if (name := PurePosixPath(file["name"]).name).startswith("sitemap")
            and file["type"] == "file"
        }

    def read(self, name: str) -> bytes | None:
        with self._explained(f"read {name} from"), suppress(FileNotFoundError):
            return bytes(self._files.cat_file(f"{self._root}/{name}"))
        return None

    def stage(self, name: str, data: bytes) -> None:
        self._staged(name).write_bytes(data)

    def install(self, name: str) -> None:
        data, path = self._staged(name).read_bytes(), f"{self._root}/{name}"
        with self._explained(f"send {name} to"):
            if keyword := _OBJECT_STORES.get(self._scheme):
                kind = _CONTENT_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
                self._files.pipe_file(path, data, **{keyword: kind})
            else:
                partial = f"{self._root}/.{name}.sitemill-tmp"
                self._files.makedirs(self._root, exist_ok=True)
                self._files.pipe_file(partial, data)
                self._files.mv(partial, path)

    def remove(self, name: str) -> None:
        with self._explained(f"remove {name} from"), suppress(FileNotFoundError):
            self._files.rm_file(f"{self._root}/{name}")

    def discard(self) -> None:
        if self._staging:
            self._staging.cleanup()
            self._staging = None

    def _staged(self, name: str) -> Path:
        with self._lock:
            self._staging = self._staging or TemporaryDirectory(prefix="sitemill-")
        return Path(self._staging.name, name)

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except Exception as error:  # each store's client has errors of its own
            cause = redact(str(error)).rstrip(".") or type(error).__name__
            message = f"Cannot {action} {self._shown}: {cause}. {self._advice}"
            raise SitemillError(_KEY_FILE.sub("the IndexNow key file", message)) from None
