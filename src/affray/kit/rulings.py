"""Rulings: the named choices where a game's text is silent. Each game has one frozen record of them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_type_hints

from affray import limits, words
from affray.caching import per_class
from affray.errors import Malformed

if TYPE_CHECKING:
    from affray.formats import replies

Value = str | int | bool


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A game's rulings as fields, each annotated with a `Ruling`, and as methods the rules that may be replaced.

    A house rule is a subclass. Records of two classes are never equal, so no cache mixes their figures up.
    """


R = TypeVar("R", bound=Rules)


@dataclass(frozen=True)
class Ruling:
    """Annotates a field of a rulings record with the open point and the values allowed.

    Words are `choices`, each with its meaning. A ruling with a `document` is a file: the record keeps what
    that function makes of its text and name, never the path. To see whether a ruling decides a fight, its
    `rivals` are tried: by default every choice, or a number's default and the two beside it.
    """

    about: str
    choices: Mapping[str, str] | None = None
    low: int = 0
    high: int = limits.NUMBER
    document: Callable[[str, str], str] | None = None
    rivals: tuple[Value, ...] | None = None


@dataclass(frozen=True)
class Setting:
    """A ruling as the docs, `affray rules` and the settings form show it."""

    key: str
    kind: Literal["choice", "flag", "number", "document"]
    default: Value
    ruling: Ruling

    def read(self, raw: object, folder: Path | None = None) -> Value:
        ruling, what = self.ruling, f"The ruling {self.key}"
        if ruling.document:
            return self._read_document(ruling.document, words.prose(raw, what, limits.FILE_BYTES), folder)
        if ruling.choices:
            return words.match(words.name(raw, what), ruling.choices, f"value for {self.key}")
        return (
            words.truth(raw, what) if self.kind == "flag" else words.whole(raw, what, ruling.low, ruling.high)
        )

    def _read_document(self, document: Callable[[str, str], str], raw: str, folder: Path | None) -> str:
        from affray.formats.documents import encoding_remarks, read_bytes, read_fitting, tell

        if words.fold(raw) in ("", "default"):
            return ""
        if "\n" in raw:
            return document(raw, self.key)
        if folder is None:
            raise Malformed(f"The ruling {self.key} names the file {words.quoted(raw)}. Upload it as well.")
        tell(encoding_remarks(contents := read_bytes(folder / raw), raw))
        return read_fitting(contents, raw, document, named=self.key)

    def show(self, value: Value) -> str:
        if self.kind == "document":
            return "your own" if value else "default"
        return str(value).lower()

    def meaning(self, value: Value) -> str:
        """As `show`, in people's words."""
        if self.kind == "flag":
            return "yes" if value else "no"
        if self.kind == "document":
            return "the group's own" if value else "Affray's stand-in"
        return (self.ruling.choices or {}).get(str(value)) or self.show(value)

    def allowed(self) -> str:
        if self.kind == "number":
            return f"{self.ruling.low} to {self.ruling.high}"
        return ", ".join(
            self.ruling.choices or (["true", "false"] if self.kind == "flag" else ["a file's path"])
        )

    def to_json(self) -> "replies.Ruling":
        told: replies.Ruling = {
            "key": self.key,
            "kind": self.kind,
            "default": self.default,
            "about": self.ruling.about,
            "choices": dict(self.ruling.choices or {}),
        }
        if self.kind == "number":
            told |= {"low": self.ruling.low, "high": self.ruling.high}
        return told


@per_class
def settings(record: type[Any]) -> Mapping[str, Setting]:
    hints = get_type_hints(record, include_extras=True)
    found = {}
    for field in fields(record):
        ruling: Ruling = hints[field.name].__metadata__[0]
        default: Any = field.default
        plain: Literal["flag", "number"] = "flag" if isinstance(default, bool) else "number"
        found[field.name] = Setting(
            field.name,
            "document" if ruling.document else "choice" if ruling.choices else plain,
            default,
            ruling,
        )
    return found


def read_rulings(
    record: type[Any], raw: Mapping[str, object], folder: Path | None = None
) -> dict[str, Value]:
    """Checked values under their proper keys. Files are looked for in `folder`, and only if there is one."""
    known = settings(record)
    keys = {words.match(str(key), known, "ruling"): value for key, value in raw.items()}
    return {key: known[key].read(value, folder) for key, value in keys.items()}


def amend(rulings: R, changes: Mapping[str, object] | R | None, folder: Path | None = None) -> R:
    """The rulings with some switched, or a whole record in their place, as a house rule brings one."""
    if isinstance(changes, Rules):
        return changes
    return replace(rulings, **read_rulings(type(rulings), changes, folder)) if changes else rulings


def shown_rulings(rulings: object) -> dict[str, str]:
    return {key: setting.show(getattr(rulings, key)) for key, setting in settings(type(rulings)).items()}


def leaned_on(rulings: object, *keys: str) -> tuple[str, ...]:
    """Rulings as an event cites them: ("hitch_cp=each",)."""
    known = settings(type(rulings))
    return tuple(f"{key}={known[key].show(getattr(rulings, key))}" for key in keys)


def explained(rulings: object, cited: Iterable[str]) -> str:
    """Rulings in sentences, from their keys or from what `leaned_on` gave."""
    known = (settings(type(rulings))[each.partition("=")[0]] for each in cited)
    return " ".join(f"{each.ruling.about}: {each.meaning(vars(rulings)[each.key])}." for each in known)
