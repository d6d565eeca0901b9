"""Text on its way to a file, a model or the screen."""


def encodable(text: str) -> str:
    """With `?` for each lone surrogate, which an argument, a file's name or JSON can hold and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
