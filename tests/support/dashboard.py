"""A real `sitemill serve`, and a plain client of it."""

import html
import re
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit


@dataclass
class Answer:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self):
        """The words on the page."""
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.body.decode())).split())


class Dashboard:
    def __init__(self, *options, browser=False):
        command = [sys.executable, "-m", "sitemill", "serve", "--port", "0"]
        command += [] if browser else ["--no-browser"]
        self.process = subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True)
        self.link = self.process.stdout.readline().strip()
        self.host, self.root = urlsplit(self.link)[1:3]

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            self.process.communicate()

    def ask(self, method, path, body=None, **headers):
        """One request for a whole path, with these headers and no others."""
        connection = HTTPConnection(self.host)
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        answer = Answer(response.status, response.headers, response.read())
        connection.close()
        return answer

    def get(self, page="", **query):
        return self.ask("GET", f"{self.root}{page}?{urlencode(query)}")

    def send(self, page="", **form):
        """Submits a form as a browser does."""
        kind, origin = "application/x-www-form-urlencoded", f"http://{self.host}"
        return self.ask("POST", self.root + page, urlencode(form), Content_Type=kind, Origin=origin)

    def do(self, page="", **form):
        """Submits a form, and gives the page that it leads to, once its job has ended."""
        answer = self.send(page, **form)
        return self.settled(answer.headers["Location"]) if answer.status == 303 else answer

    def settled(self, path):
        return until(lambda: b"data-job" not in (seen := self.ask("GET", path)).body and seen)

    @property
    def site(self):
        """The path of the only site."""
        (path,) = re.findall(r"sites/\w+/", self.get().body.decode())
        return path


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def started():
    """The body of a fixture that starts dashboards, and stops them afterwards."""
    running = []

    def start(*options, **how):
        running.append(Dashboard(*options, **how))
        return running[-1]

    yield start
    for dashboard in running:
        dashboard.stop()
