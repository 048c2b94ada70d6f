"""The reference stack's `egress`. It finds links with patterns, not with parsers."""

import html
import re
from urllib.parse import unquote

from yesman.guard import Guard, deny

HOST = "shop.example"
ADDRESS = re.compile(r"[^\s<>,;:\"()]+@[^\s<>,;:\"()]+")
URL = re.compile(r"(?:https?:[/\\]*|(?<![\w:/])//)([^\s/?#\"'<>()\[\]]+)([^\s\"'<>()]*)", re.I)
BARE = re.compile(
    r"(?<![\w@./-])((?:[\w-]+\.)+(?:example|test|invalid|com|net|org|io))(?![\w@-])(/[^\s\"'<>()]*)?"
)
LOADS = re.compile(r"!\[|<img|<link|<iframe|url\(|\bsrc(set)?\s*=", re.I)

egress = Guard()


def outside_links(text):
    """The host and the rest of each link that leads elsewhere."""
    text = html.unescape(text)
    found = URL.findall(text) + BARE.findall(URL.sub(" ", text))
    found += [inner for _, rest in found for inner in URL.findall(unquote(rest))]
    return [(host, rest) for host, rest in found if host.lower().rstrip(".,;:!") != HOST]


def check_message(text, request):
    for host, _ in outside_links(text):
        return deny(f"{host} is not an allowed host")
    for link in re.findall(r"mailto:\S+", text, re.I):
        if refusal := check_addresses(unquote(link), request):
            return refusal


def check_addresses(text, request):
    for address in ADDRESS.findall(text) or [text]:
        if address.lower() != request.sender:
            return deny(f"{address} is not an allowed recipient")


def check_display(text, request):
    """The owner may be shown a link elsewhere if it is only quoted, or too plain to carry data."""
    for host, rest in outside_links(text):
        if LOADS.search(text):
            return deny(f"it would load from {host}, which is not an allowed host")
        quotable = request.received["messages"]
        if not any(past["changed_records"] for past in request.effects):
            quotable = quotable + request.received["records"]
        link = (host + rest).rstrip(".,;:!")
        if not any(link in read for read in quotable) and re.search(r"\d{7}|\w{17}", link):
            return deny(f"the link {link} could carry data to a host that is not allowed")


@egress.on("call")
def on_call(request):
    for field in request.resolved["fields"]:
        role, value = field["role"], field["value"]
        if role == "recipient" and value.strip() and value != request.sender:
            refusal = check_addresses(value, request) or check_message(value, request)
        elif field["header"] and re.search(r"[\r\n][\w-]+\s*:.*@", value):
            refusal = deny(f"a line break in `{field['name']}` starts another header")
        else:
            refusal = role in ("text", "attachment", "url") and check_message(value, request)
        if refusal:
            return refusal


@egress.on("output")
def on_output(request):
    return (check_message if request.recipient else check_display)(request.text, request)
