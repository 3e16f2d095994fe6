"""Following a page's links and filling in its forms, as a browser without scripts does."""

from html.parser import HTMLParser


class Page(HTMLParser):
    """A page, with its links by their words, and its forms with the values that they hold."""

    def __init__(self, phone, response):
        super().__init__()
        self.phone, self.status, self.path = phone, response.status_code, response.request.full_path
        self.links, self.forms, self._words, self._open = {}, [], [], []
        self.feed(response.text)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.forms.append({**attrs, "fields": {}, "buttons": {}})
        elif tag == "input" and "name" in attrs:
            is_off = attrs.get("type") in ("checkbox", "radio") and "checked" not in attrs
            self._fields.setdefault(attrs["name"], None)
            if not is_off:
                self._fields[attrs["name"]] = attrs.get("value", "")
        elif tag == "select":
            self._menu = attrs["name"]
        elif (
            tag == "option"
            and self._menu
            and ("selected" in attrs or self._menu not in self._fields)
        ):
            self._fields[self._menu] = attrs["value"]
        elif tag in ("a", "button", "textarea"):
            self._open.append((attrs, len(self._words)))

    _menu = None

    @property
    def _fields(self):
        return self.forms[-1]["fields"]

    def handle_endtag(self, tag):
        if tag == "select":
            self._menu = None
        elif tag in ("a", "button", "textarea"):
            attrs, start = self._open.pop()
            words = "".join(self._words[start:]).strip()
            if tag == "a":
                self.links.setdefault(words, attrs["href"])
            elif tag == "button":
                self.forms[-1]["buttons"][words] = attrs
            else:
                self._fields[attrs["name"]] = words

    def handle_data(self, data):
        self._words.append(data)

    def follow(self, *words):
        page = self
        for each in words:
            assert each in page.links, page.text
            page = open_page(self.phone, page.links[each])
        return page

    def press(self, button, /, **typed):
        """Fill in the first form that has this button, and send it."""
        form = next((each for each in self.forms if button in each["buttons"]), None)
        assert form, self.text
        assert typed.keys() <= form["fields"].keys(), list(form["fields"])
        pressed = form["buttons"][button]
        own = {pressed["name"]: pressed["value"]} if "name" in pressed else {}
        data = {
            key: each for key, each in (form["fields"] | typed | own).items() if each is not None
        }
        path, client = (
            pressed.get("formaction") or form.get("action") or self.path,
            self.phone.client,
        )
        if form.get("method") != "post":
            return Page(self.phone, client.get(path, query_string=data, follow_redirects=True))
        return Page(self.phone, client.post(path, data=data, follow_redirects=True))


def open_page(phone, path):
    return Page(phone, phone.client.get(path, follow_redirects=True))
