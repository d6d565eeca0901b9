"""What a model answers for `do` and `ask`."""

from storygraph.schema.replies import Reply


class Pick(Reply):
    why: str = ""
    command: str
    subject: str = ""
    instruction: str = ""


class Claim(Reply):
    says: str
    sources: list[int]


class Answered(Reply):
    claims: list[Claim]
    unknown: str = ""
