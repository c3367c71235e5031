"""Publishing to S3, against moto on loopback, and to other fsspec targets."""

import gzip
import os
import threading
from pathlib import Path
from types import SimpleNamespace

import boto3
import pytest
from moto.server import create_backend_app
from werkzeug.serving import make_server

from tests.support import published

SITE = "https://www.example.com"
SECRET = "not-a-real-secret"


@pytest.fixture
def s3(monkeypatch, tmp_path):
    """A new bucket. `writes` holds each change, and a name put in `refused` is denied."""
    store = SimpleNamespace(bucket=f"b{os.urandom(4).hex()}", writes=[], refused=set())
    moto = create_backend_app("s3")

    def app(environ, respond):
        method, name = environ["REQUEST_METHOD"], environ["PATH_INFO"].rpartition("/")[2]
        if method == "PUT" and name in store.refused:
            respond("403 Forbidden", [])
            return [b"<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"]
        if method in ("PUT", "DELETE"):
            store.writes.append(f"{method} {name}")
        return moto(environ, respond)

    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    for name, value in {
        "ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
        "ACCESS_KEY_ID": "testing",
        "SECRET_ACCESS_KEY": SECRET,
        "DEFAULT_REGION": "us-east-1",
        "EC2_METADATA_DISABLED": "true",
        "CONFIG_FILE": tmp_path / "none",
        "SHARED_CREDENTIALS_FILE": tmp_path / "none",
    }.items():
        monkeypatch.setenv(f"AWS_{name}", str(value))
    client = boto3.Session().client("s3")
    client.create_bucket(Bucket=store.bucket)
    store.writes.clear()
    store.url = f"s3://{store.bucket}/maps"
    store.get = lambda name: client.get_object(Bucket=store.bucket, Key=f"maps/{name}")
    store.put = lambda name, body: client.put_object(
        Bucket=store.bucket, Key=f"maps/{name}", Body=body
    )
    yield store
    server.shutdown()


def list_pages(count):
    Path("urls.txt").write_text("".join(f"{SITE}/page-{n}\n" for n in range(count)))


def test_each_file_has_its_own_type_and_the_index_goes_last(cli, s3):
    list_pages(3)
    extras = "--gzip", "--html", "--text", "--feed"
    assert cli("build", "urls.txt", "-o", s3.url, "--max-urls", 2, *extras).exit_code == 0
    assert s3.writes[-1] == "PUT sitemap.xml"
    names = [write.removeprefix("PUT ") for write in s3.writes]
    assert {name: s3.get(name)["ContentType"] for name in names} == {
        "sitemap.xml": "application/xml",
        "sitemap-1.xml.gz": "application/gzip",
        "sitemap-2.xml.gz": "application/gzip",
        "sitemap.txt": "text/plain; charset=utf-8",
        "sitemap-2.txt": "text/plain; charset=utf-8",
        "sitemap.atom": "application/atom+xml",
        "sitemap.html": "text/html; charset=utf-8",
    }
    child = s3.get("sitemap-2.xml.gz")
    assert not child.get("ContentEncoding")
    assert f"{SITE}/page-2" in gzip.decompress(child["Body"].read()).decode()


def test_the_index_names_the_public_address_and_a_foreign_host_is_pointed_out(cli, s3):
    list_pages(2)
    address = "https://files.example.net/maps/"
    result = cli("build", "urls.txt", "-o", s3.url, "--gzip", "--sitemap-url", address)
    assert f"<loc>{address}sitemap-1.xml.gz</loc>" in s3.get("sitemap.xml")["Body"].read().decode()
    assert f"Sitemap: {address}sitemap.xml" in result.stderr
    assert "on another host" in result.stderr


def test_only_what_changed_is_sent(cli, s3):
    def writes_for(count):
        list_pages(count)
        s3.writes.clear()
        assert cli("build", "urls.txt", "-o", s3.url, "--max-urls", 2).exit_code == 0
        return s3.writes

    writes_for(5)
    assert writes_for(5) == []
    assert writes_for(6) == ["PUT sitemap-3.xml", "PUT sitemap.xml"]
    assert writes_for(4) == ["PUT sitemap.xml", "DELETE sitemap-3.xml"]
    s3.put("sitemap-1.xml", b"overwritten")
    assert "PUT sitemap-1.xml" in writes_for(4)


def test_a_refused_file_keeps_the_index_back_until_the_next_run(cli, s3):
    list_pages(4)
    s3.refused.add("sitemap-2.xml")
    result = cli("build", "urls.txt", "-o", s3.url, "--max-urls", 2)
    assert result.exit_code == 3
    assert f"Cannot send sitemap-2.xml to {s3.url}: Access Denied" in result.stderr
    assert SECRET not in result.output
    assert "PUT sitemap.xml" not in s3.writes
    s3.refused.clear()
    assert cli("build", "urls.txt", "-o", s3.url, "--max-urls", 2).exit_code == 0
    assert s3.writes == ["PUT sitemap-1.xml", "PUT sitemap-2.xml", "PUT sitemap.xml"]


def test_a_dry_run_sends_nothing(cli, s3):
    list_pages(1)
    assert cli("build", "urls.txt", "-o", s3.url, "--dry-run").exit_code == 0
    assert s3.writes == []


def test_a_missing_bucket_is_named_and_not_created(cli, s3):
    list_pages(1)
    for _ in range(2):
        result = cli("build", "urls.txt", "-o", "s3://mistyped")
        assert result.exit_code == 3
        assert "s3://mistyped: The specified bucket does not exist" in result.stderr


def test_missing_credentials_say_where_they_go(cli, s3, monkeypatch):
    list_pages(1)
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    result = cli("build", "urls.txt", "-o", s3.url)
    assert result.exit_code == 3
    assert "Unable to locate credentials" in result.stderr
    assert "AWS_ACCESS_KEY_ID" in result.stderr


@pytest.mark.parametrize(
    ("output", "remedy"),
    [
        (f"s3://key:{SECRET}@bucket/maps", "from the environment"),
        (f"s3://key:{SECRET}/more@bucket/maps", "from the environment"),
        (f"nosuch://me:{SECRET}@127.0.0.1/maps", "Protocol not known"),
        ("http://127.0.0.1/maps", "--sitemap-url"),
    ],
)
def test_an_output_that_cannot_work_is_refused_without_its_secret(cli, s3, output, remedy):
    list_pages(1)
    result = cli("build", "urls.txt", "-o", output)
    assert result.exit_code == 2
    assert remedy in result.stderr
    assert SECRET not in result.output


def test_a_target_with_folders_gets_whole_files_and_no_leftovers(cli, tmp_path):
    output = tmp_path / "new" / "maps"
    for count in 3, 4:
        list_pages(count)
        assert cli("build", "urls.txt", "-o", output.as_uri(), "--max-urls", 2).exit_code == 0
        assert len(published.locs(output)) == count
    assert sorted(os.listdir(output)) == ["sitemap-1.xml", "sitemap-2.xml", "sitemap.xml"]
