"""Text on its way to a file, a model or the screen."""

from collections.abc import Sequence


def encodable(text: str) -> str:
    """With `?` for each lone surrogate, which an argument, a file's name or JSON can hold and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    """Such as `a, b and 5 more`."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
