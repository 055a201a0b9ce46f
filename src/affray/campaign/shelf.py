"""The encounters that a GM has ready. No seat is told of them, and undo leaves them alone."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from affray import limits, words
from affray.campaign.database import Database
from affray.errors import Illegal, TooLarge
from affray.kit.state import State
from affray.scenarios.names import in_todays_names, with_new_foes_numbered
from affray.scenarios.outline import spelt_out
from affray.scenarios.scenario import Scenario, check, require_game


class Shelf(Mapping[str, Scenario]):
    """A campaign's encounters by title, oldest first. `Campaign.bring` starts one, and it stays on the shelf."""

    def __init__(
        self, database: Database, campaign: str, game: str, table: Callable[[], State] = State
    ) -> None:
        """Renames are followed on the way out, from the `table` as it stands, so an undo needs nothing here."""
        self._database, self._campaign, self._game, self._table = database, campaign, game, table

    def __getitem__(self, title: str) -> Scenario:
        if title not in (written := self.written()):
            raise KeyError(title)
        return check(written[title], title)

    def __iter__(self) -> Iterator[str]:
        return iter(self.stored())

    def __len__(self) -> int:
        return len(self.stored())

    def find(self, title: str) -> Scenario:
        """An encounter by enough of its title to tell."""
        return self[words.match(title, self, "encounter", loose=True)]

    def written(self) -> dict[str, dict[str, Any]]:
        """The keys of each, unchecked."""
        return {title: in_todays_names(keys, self._table()) for title, keys in self.stored().items()}

    def stored(self) -> dict[str, dict[str, Any]]:
        """The same in the names that they were shelved with."""
        with self._database.transaction(writing=False) as connection:
            query = "SELECT title, encounter FROM shelf WHERE campaign = ? ORDER BY rowid"
            return {title: json.loads(keys) for title, keys in connection.execute(query, (self._campaign,))}

    def add(self, encounter: Scenario, *, replacing: str = "") -> str:
        """Keep an encounter, perhaps in another's place, and give its title, which is numbered if it is taken."""
        require_encounter(encounter, self._game)
        with self._database.transaction() as connection:
            others = [title for title in self if title != replacing]
            if len(others) >= limits.SHELF:
                raise TooLarge(f"A shelf holds at most {limits.SHELF} encounters. Remove some first.")
            wanted = " ".join(encounter.file.title.split())[: limits.NAME_CHARS].strip()
            title = words.fresh_name(wanted or "Encounter", others)
            keys = json.dumps(with_new_foes_numbered(spelt_out(encounter), self._table()) | {"title": title})
            update = "UPDATE shelf SET title = ?, encounter = ? WHERE campaign = ? AND title = ?"
            if not connection.execute(update, (title, keys, self._campaign, replacing)).rowcount:
                connection.execute("INSERT INTO shelf VALUES (?, ?, ?)", (self._campaign, title, keys))
        return title

    def remove(self, title: str) -> None:
        with self._database.transaction() as connection:
            found = words.match(title, self, "encounter")
            connection.execute("DELETE FROM shelf WHERE campaign = ? AND title = ?", (self._campaign, found))


def require_encounter(scenario: Scenario, game: str) -> None:
    require_game(scenario, game)
    if not scenario.is_encounter:
        raise Illegal("The shelf holds encounters: a conflict with no party. Add one, or take the party out.")
