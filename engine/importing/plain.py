"""Plain text and Markdown, as blocks."""

import io
import re
from collections.abc import Iterator
from itertools import pairwise

from storygraph.engine.errors import BadInput
from storygraph.engine.importing.blocks import BREAK, Block, ends_sentence, is_ornament
from storygraph.engine.importing.headings import heading_in

_PROPERTIES = re.compile(r"---[ \t]*\n(?=[\w-]+:)(?:(?:[\w-]+:|[ \t]|- ).*\n|\n)+?(?:---|\.\.\.)[ \t]*\n")
_MARKED_HEADING = re.compile(r"^#{1,6} +\S", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in a model's reply that was copied from a terminal
_BINARY = re.compile(r"[\x00-\x08]")
# A page break, the line ends of Word and of macOS, and what is left where files were joined.
_TIDIED = {"\f": "\n\n", "\v": "\n", "\x85": "\n", "\u2028": "\n", "\u2029": "\n\n", "\ufeff": "", "\x1a": ""}


def decoded(data: bytes, file: str, encoding: str | None) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding=encoding or "utf-8").read()
    except LookupError:
        raise BadInput(f"'{encoding}' is not an encoding. Try one such as cp1252, utf-16 or shift_jis.") from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].count(b"\n") + 1
        cause = f"this is not {encoding or 'UTF-8'} text: it is binary, or in another encoding"
        raise BadInput(f"{cause}. Name that with --encoding, such as cp1252, utf-16 or shift_jis", file, line) from None
    if found := _BINARY.search(text):
        cause = "this is binary, not text. If it was saved as UTF-16, add --encoding utf-16-le"
        raise BadInput(cause, file, text.count("\n", 0, found.start()) + 1)
    for odd, plain in _TIDIED.items():
        text = text.replace(odd, plain)
    return _COLOUR.sub("", text)


def text_blocks(text: str, is_markdown: bool) -> list[Block]:
    blocks = []
    if properties := _PROPERTIES.match(text):
        blocks.append(Block(properties[0].strip(), matter=True))
        text = text[properties.end() :]
    lines, done = text.split("\n"), 0
    width = _wrapped_at(lines)
    for start, end, block in _marked(lines) if is_markdown or _MARKED_HEADING.search(text) else ():
        blocks += [*_paragraphs(lines[done:start], width), block]
        done = end
    return [*blocks, *_paragraphs(lines[done:], width)]


def _marked(lines: list[str]) -> Iterator[tuple[int, int, Block]]:
    """Headings, and the blocks whose lines belong together whatever they look like."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"html": True}).enable(["heading", "lheading", "fence", "html_block", "hr"])
    # To a novelist, a row of tildes is a scene break and not the start of code.
    source = "\n".join("***" if line.lstrip().startswith("~~~") else line for line in lines)
    source = re.sub(r"(?m)^(#{1,6})(?:[\u00a0\u3000]|(?=第|(?i:chapter)))", r"\1 ", source)
    tokens = parser.disable("inline").parse(re.sub(r"(?m)^[ \t]*<(?!!--)", "x", source))
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        typed = "\n".join(lines[start:end]).strip()
        if token.type == "heading_open":
            title = tokens[index + 1].content
            # Dashes right under a paragraph were meant as a scene break.
            if title and (token.markup[0] == "#" or (end - start == 2 and _could_be_title(title))):
                yield start, end, Block(title, level=int(token.tag[1]))
        elif token.type == "fence" and end - start > 1 and typed.endswith("```"):
            if token.info.strip() not in ("markdown", "md"):
                yield start, end, Block(typed)
        elif token.type == "html_block" and typed.endswith("-->"):
            yield start, end, Block(typed, matter=True)


def _could_be_title(line: str) -> bool:
    return bool(heading_in(line)) or (len(line) <= 80 and not ends_sentence(line))


def _wrapped_at(lines: list[str]) -> int:
    """About how long a full line is, or 0 if each line is a paragraph."""
    run_on = [line for line, following in pairwise(lines) if line.strip() and following.strip()]
    long = [line.rstrip() for line in run_on if len(line.encode(errors="replace")) > 35]
    cut = sorted(len(line) for line in long if not ends_sentence(line))
    return cut[len(cut) // 2] if len(cut) * 2 > len(long) else 0


def _paragraphs(lines: list[str], width: int) -> Iterator[Block]:
    held: list[str] = []
    blanks = 0
    for line in [*lines, ""]:
        if line.strip():
            held.append(line.rstrip())
            continue
        if held:
            for index, part in enumerate(_parted(held, width)):
                text = "\n".join(row.strip() for row in part)
                yield BREAK if is_ornament(text) else Block(text, prominent=blanks >= 3 and not index)
            held, blanks = [], 0
        blanks += 1


def _parted(lines: list[str], width: int) -> Iterator[list[str]]:
    """Lines with no blank one between them, as the paragraphs and headings that they are."""
    start = 0
    for index in range(1, len(lines)):
        if _parts_before(lines[index], lines[index - 1], index - start, width):
            yield lines[start:index]
            start = index
    yield lines[start:]


def _parts_before(line: str, above: str, lines_above: int, width: int) -> bool:
    if is_ornament(line) or is_ornament(above):
        return True
    if not width:
        # Markdown's quotations, tables and lists go on from line to line.
        return not (line[0] == above[0] and line[0] in ">|") and not (
            line[:2] == above[:2] and line[:2] in ("- ", "* ")
        )
    is_short = len(above) < width * 0.8
    if lines_above == 1 and is_short and (heading_in(above.strip()) or heading_in(line.strip())):
        return True
    if not ends_sentence(above):
        return False
    is_indented = line[0].isspace() and not above[0].isspace()
    return is_indented or (len(line) < width * 0.8 and bool((found := heading_in(line.strip())) and found.is_labelled))
