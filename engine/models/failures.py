"""Failures of a model that a caller can do more with than report."""

from storygraph.engine.errors import ModelFailed


class CutOff(ModelFailed):
    """The reply stopped before its end. `partial` is the text so far."""

    def __init__(self, message: str, partial: str = "") -> None:
        self.partial = partial
        super().__init__(message)
