"""usage: api_reference.py SOURCE_FOLDER OUTPUT

Writes the API reference, as one Markdown page, from the public headers. A header's first comment
introduces it, a comment of the form "---- Title ----" starts a section, and any other comment
describes the declarations that follow it up to the next empty line.
"""
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

PARTS = (("For plugins: the SDK", "sdk/include"), ("For programs: the embedding API", "host/include"))

SECTION = re.compile(r"/\* -{3,} (.*?) -{3,} \*/")
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
STRING = re.compile(r'"(?:\\.|[^"\\\n])*"' r"|'(?:\\.|[^'\\\n])'")
SCAFFOLDING = re.compile(r"#ifdef __cplusplus\n(?:extern \"C\" \{|\})\n#endif\n|^#ifndef (\w+_H)\n#define \1\n"
                         r"|^#include [^\n]*\n|#endif\s*\Z", re.MULTILINE)
INLINE_BODY = re.compile(r"^(static inline[^{;]*?)\s*\n\{\n.*?^\}", re.MULTILINE | re.DOTALL)
MACRO_BODY = re.compile(r"^(#define \w+\([^)]*\))\s*\\\n(?:.*\\\n)*.*", re.MULTILINE)
DECLARED = re.compile(r"^#define (\w+)|^typedef [^;(]*\(\*(\w+)\)|^typedef [^;{(]*\b(\w+);|^\} (\w+);"
                      r"|^struct (\w+) \{|^(?:GOBO_API|GOBO_EXPORT|static inline)\b[^;(]*?(\w+)\(", re.MULTILINE)
CONSTANT = re.compile(r"\bGOBO_\w+")


@dataclass
class Entry:
    comment: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)


def bare(code: str) -> str:
    return STRING.sub("", COMMENT.sub("", code))


def entries_of(header: str) -> Iterator[Entry]:
    """Splits at empty lines and at comments, where those are outside all braces."""
    entry = Entry()
    for line in header.splitlines():
        code = bare("\n".join(entry.code))
        outside = code.count("{") == code.count("}") and "/*" not in code
        in_comment = bool(entry.comment) and "*/" not in entry.comment[-1]
        if in_comment:
            entry.comment.append(line)
        elif outside and (not line or line.startswith("/*")):
            yield entry
            entry = Entry([line] if line else [])
        else:
            entry.code.append(line)
    yield entry


def prose(comment: list[str]) -> str:
    """Indented lines, other than those of a list, are examples or tables and keep their layout."""
    lines = [re.sub(r"^(/\*| \*(?!/)) ?|\s*\*/$", "", line) for line in comment]
    paragraphs = "\n".join(lines).strip().split("\n\n")
    return "\n\n".join(f"```\n{text}\n```" if re.search(r"^   |\S  +\S", text, re.MULTILINE) else escape(text)
                       for text in paragraphs)


def escape(text: str) -> str:
    pieces = re.split(r"(`[^`]*`)", text)
    return "".join(piece if piece.startswith("`") else re.sub(r"([*<\[])", r"\\\1", piece) for piece in pieces)


def title_of(code: str) -> str:
    code = bare(code)
    names = [match[match.lastindex or 0] for match in DECLARED.finditer(code)]
    if not names and code.startswith("enum") and (first := CONSTANT.search(code)):
        return f"`{first[0]}`, ..."
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names))


def describe(header: Path) -> Iterator[str]:
    text = SCAFFOLDING.sub("\n", header.read_text(encoding="utf-8"))
    text = MACRO_BODY.sub(r"\1", INLINE_BODY.sub(r"\1;", text))
    for entry in entries_of(text):
        code = "\n".join(entry.code)
        if section := SECTION.fullmatch("".join(entry.comment)):
            yield f"**{escape(section[1])}**"
            entry.comment = []
        if title := title_of(code):
            yield f"#### {title}"
        if entry.comment:
            yield prose(entry.comment)
        if code:
            yield f"```c\n{code}\n```"


def summary_of(header: Path) -> str:
    entries = entries_of(header.read_text(encoding="utf-8"))
    first = prose(next((entry.comment for entry in entries if entry.comment), []))
    return re.split(r"(?<=\.)\s", " ".join(first.strip("`").split()))[0].replace("|", r"\|")


def main(source: str, output: str) -> None:
    contents = ["# API reference", "This page is generated from the headers, which hold the same text."]
    body: list[str] = []
    for part, folder in PARTS:
        root = Path(source, folder)
        rows = [f"| {part} | |", "|---|---|"]
        body.append(f"## {part}")
        for header in sorted(root.rglob("*.h"), key=lambda path: (len(path.parts), path)):
            name = header.relative_to(root).as_posix()
            rows.append(f"| [{name}](#{re.sub('[/.]', '', name)}) | {summary_of(header)} |")
            body += [f"### {name}", *describe(header)]
        contents.append("\n".join(rows))
    Path(output).parent.mkdir(parents=True, exist_ok=True)
    Path(output).write_text("\n\n".join(contents + body) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
