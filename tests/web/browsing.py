"""A browser without scripts, for a WSGI application or for a real server."""

import io
from urllib.parse import urlsplit

import requests
from werkzeug.datastructures import FileStorage
from werkzeug.test import Client, encode_multipart
from werkzeug.wrappers import Request, Response

from tests.web.forms import Page, open_page


class Browser:
    def __init__(self, app):
        self.client = Client(app)

    def open(self, path):
        return open_page(self, path)

    def open_link(self, link):
        """Post the token after a link's "#", as its page's script does."""
        parts = urlsplit(link)
        page = self.open(parts.path)
        return page.press("Sign in" if "sign-in" in link else "Continue", token=parts.fragment)

    def send_file(self, page, button, content, name="club.db"):
        """Choose a file in the form that has this button, and press that."""
        form = next(form for form in page.forms if button in form["buttons"])
        fields = {key: value for key, value in form["fields"].items() if value is not None}
        boundary, body = encode_multipart(fields | {"file": FileStorage(io.BytesIO(content), name)})
        sent = {"data": body, "content_type": f"multipart/form-data; boundary={boundary}"}
        return Page(self, self.client.post(form["action"], **sent, follow_redirects=True))


def forwarding_to(*addresses):
    """Return an application that passes each request to the next of these servers in turn."""
    turns = iter(addresses * 1000)

    @Request.application
    def forward(request):
        with requests.Session() as session:
            session.trust_env = False
            answer = session.request(
                request.method,
                next(turns) + request.full_path.rstrip("?"),
                data=request.get_data(),
                headers={name: value for name, value in request.headers if value},
                allow_redirects=False,
                timeout=60,
            )
        return Response(answer.content, answer.status_code, list(answer.raw.headers.items()))

    return forward
