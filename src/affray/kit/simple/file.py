"""The scenario file of a simple game."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from affray import words
from affray.kit.files import Problem, ScenarioFile, Switch, listed, namesakes
from affray.kit.params import Ratings
from affray.kit.parts import declared
from affray.kit.sheet_files import Hidden, Keys, SheetKeys, with_keys
from affray.kit.simple.conflict import Conflict
from affray.kit.state import Sheet


def scenario_file(table: type[Conflict], kind: type[Sheet], *, has_foes: bool) -> type[ScenarioFile]:
    @with_keys(kind)
    class SheetFile(SheetKeys):
        loose_columns = next(
            (name for name, each in declared(kind).items() if isinstance(each.param, Ratings)), ""
        )

    class FoeFile(SheetFile):
        hidden: Hidden = False

    @with_keys(table)
    class File(Keys, ScenarioFile):
        conflict: Switch = False
        """Whether it starts a conflict. It does by itself if it has foes, or any key of the conflict."""
        party: Annotated[tuple[SheetFile, ...], listed] = ()
        foes: Annotated[tuple[FoeFile, ...], listed] = ()

        @classmethod
        def starts_conflict(cls, given: Mapping[str, object]) -> bool:
            if "conflict" in given:
                return words.truth(given["conflict"], "The key conflict")
            return bool(given.get("foes") or given.keys() & declared(table).keys())

        def model_post_init(self, context: Any) -> None:
            given = {key: vars(self)[key] for key in self.model_fields_set}
            vars(self)["conflict"] = self.starts_conflict(given)

        def problems(self) -> Iterable[Problem]:
            yield from super().problems()
            yield from namesakes(party=self.party, foes=self.foes)
            if self.foes and not has_foes:
                yield ("foes",), "This game has no foes. Leave them out."
            if self.conflict and not self.party:
                yield ("party",), "A conflict needs at least one [[party]] character."

    return File
