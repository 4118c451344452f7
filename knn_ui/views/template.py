"""HTML from template strings. What stands in braces is text, unless it is a template itself.

>>> name = "<b>"
>>> render(t"<p>{name} {[t'<i>{number:.1f}</i>' for number in (1, 2)]}</p>")
'<p>&lt;b&gt; <i>1.0</i><i>2.0</i></p>'
"""

from collections.abc import Sequence
from html import escape
from string.templatelib import Template

type Html = Template | str | Sequence[Html]


def render(content: object) -> str:
    """The one way from content to markup, so that no caller can forget to escape."""
    if isinstance(content, Template):
        parts = []
        for part in content:
            if isinstance(part, str):
                parts.append(part)
            elif part.format_spec:
                parts.append(escape(format(part.value, part.format_spec)))
            else:
                parts.append(render(part.value))
        return "".join(parts)
    if isinstance(content, list | tuple):
        return "".join(map(render, content))
    return escape(str(content))


def joined(separator: Html, parts: Sequence[Html]) -> Html:
    """Like `str.join`."""
    return [piece for part in parts for piece in (separator, part)][1:]
