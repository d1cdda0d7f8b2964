"""Reads a page's forms as a browser would, so that a test can send them back."""

from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._select, self._textarea = [], None, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({})
        elif "disabled" in given:
            self._select = None
        elif tag == "input" and given.get("type") != "file":
            if given.get("type") != "checkbox" or "checked" in given:
                self.forms[-1][given["name"]] = given.get("value", "on" if "checked" in given else "")
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and self._select and ("selected" in given or self._select not in self.forms[-1]):
            self.forms[-1][self._select] = given["value"]
        elif tag == "textarea":
            self._textarea = given["name"]

    def handle_data(self, text):
        if self._textarea:
            self.forms[-1][self._textarea], self._textarea = text.removeprefix("\n"), None


def form_with(field, html):
    """The values of the first form that has this field."""
    parser = _Forms()
    parser.feed(html)
    return next(each for each in parser.forms if field in each)
