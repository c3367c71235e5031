"""A site that is built into public/ and shows on loopback only once it is deployed."""

from pathlib import Path

import sitemill
from tests.support.site import Reply, page


class Blog:
    def __init__(self, serve, pages=("", "a/", "b/"), path="/"):
        self.server, self.path = serve(), path
        self.url = self.server.url + path
        for name in pages:
            self.write(name)

    def write(self, name, **parts):
        Path("public", name).mkdir(parents=True, exist_ok=True)
        words = " ".join(f"{name}word{number}" for number in range(60))
        parts.setdefault("body", f"<p>{words}</p>")
        Path("public", name, "index.html").write_text(page(f"Page {name}", **parts), "utf-8")

    def build(self, source="public", **options):
        config = "sitemill.toml" if Path("sitemill.toml").exists() else None
        return sitemill.build(source, base_url=self.url, output="public", config=config, **options)

    def deploy(self):
        files = (file for file in Path("public").rglob("*") if file.is_file())
        self.server.routes.clear()
        for file in files:
            name = file.relative_to("public").as_posix().removesuffix("index.html")
            self.server.routes[self.path + name] = Reply(file.read_bytes())

    def publish(self, *source, **options):
        self.build(*source, **options)
        self.deploy()


def configure(*tables):
    Path("sitemill.toml").write_text("\n".join(tables), "utf-8")
