"""Output as Markdown, for pasting into a chat or a wiki. Users' text is escaped."""

import re
from collections.abc import Iterable, Sequence
from contextvars import ContextVar

is_wanted = ContextVar("is_markdown_wanted", default=False)
"""Whether the running command was given `--format markdown`."""

_MARKUP = re.compile(
    r"[\\`*_~\[\]<>|$]"  # Emphasis, code, links, HTML, cells and formulas.
    r"|&(?=[#\w])|:(?=[^\s\d]|\d+:)"  # Entities, addresses and :emoji:, but not 19:30.
    r"|(?<=www)\.",
    re.IGNORECASE,
)
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)])|(?=[-+#=]))")


def escaped(text: str) -> str:
    """Return text that Markdown shows as it is, and that mentions nobody."""
    # A backslash does not stop a mention in every chat, but a zero-width space does.
    return _MARKUP.sub(r"\\\g<0>", text).replace("@", "@\u200b")


def paragraph(line: str, is_bold: bool) -> str:
    """Format a line as a paragraph of its own."""
    text = _OPENS_A_BLOCK.sub(r"\1\\", escaped(line.strip()))
    return f"**{text}**\n" if is_bold else f"{text}\n"


def table_row(cells: Iterable[str]) -> str:
    """Join cells that are escaped already."""
    return f"| {' | '.join(cells)} |"


def code_block(lines: Sequence[str]) -> str:
    """Fence lines as a code block. They are not escaped, so they must hold no users' text."""
    return "\n".join(["```", *lines, "```\n"])
