"""The errors that a user or an agent can act on. Any other exception is a bug."""

from pydantic import ValidationError


class CujbenchError(Exception):
    """Bad input or a missing prerequisite. The message names the cause."""


def explain(error: ValidationError) -> str:
    """A validation failure on one line: each field, and what is wrong with it."""
    problems = []
    for problem in error.errors(include_url=False):
        field = ".".join(str(part) for part in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(problems)
