"""What the moves that put the record right have in common."""

from typing import Annotated

from affray import limits
from affray.kit.events import Event
from affray.kit.params import Number

PickedExchange = Annotated[
    int | None,
    Number("The exchange that it corrects, if not the last to change this", 1, limits.LOG_ENTRIES, more=True),
]


def reopened(said: str, *, goes_on: bool = False) -> Event:
    """The latest conflict's end no longer counts. Unless it `goes_on`, another "end" follows."""
    return Event("reopened", said, data={"goes_on": goes_on})
