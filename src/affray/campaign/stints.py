"""How long Affray plays for: one exchange, a whole conflict, or the turns of the characters handed to it."""

from collections.abc import Collection
from typing import Self

from affray import limits
from affray.campaign.campaign import Campaign
from affray.campaign.commands import Command, Make

_LOOK_BACK = 20


class Stint:
    """For anyone, or `only` for these. An exchange that is open already counts as the first."""

    def __init__(
        self, campaign: Campaign, only: Collection[str] | None = None, exchanges: int = limits.EXCHANGES
    ) -> None:
        self.campaign, self.only, self._exchanges, self._begun = campaign, only, exchanges, 0
        self.hurry = only is None and exchanges > 1
        """With no plan, advice samples for each move, which is too slow for a whole conflict."""

    @classmethod
    def of_the_handed(cls, campaign: Campaign) -> Self | None:
        """After an undo it waits for the GM, or it would only play the same turn again."""
        if not (handed := campaign.settings.handed):
            return None
        last = next((entry for entry in reversed(campaign.entries(_LOOK_BACK)) if entry.changes), None)
        return None if (last and last.kind == "undo") or campaign.can_redo else cls(campaign, handed)

    @property
    def over(self) -> bool:
        return self._begun >= self._exchanges and not self.campaign.position.open

    def takes(self, command: Command) -> bool:
        """Count the next command, and say whether it is still within the stint."""
        self._begun += isinstance(command, Make) or not self._begun
        return self._begun <= self._exchanges
