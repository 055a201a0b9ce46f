"""What every request's JSON is made of. It imports no campaign, so that the odds of one roll need none."""

from typing import Annotated, Any

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, model_validator

from affray import limits

Short = Annotated[str, Field(max_length=2 * limits.NAME_CHARS)]
Number = Annotated[int, Field(ge=0, le=10**9)]
Values = Annotated[dict[Short, Any], Field(max_length=50)]

_DEEPEST = 2 * limits.NESTING


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _not_too_deep(cls, sent: object) -> object:
        """Free-form values are later copied and pickled, which takes a call for each level."""
        level = [sent]
        for _ in range(_DEEPEST):
            held = (
                each.values() if isinstance(each, dict) else each
                for each in level
                if isinstance(each, (dict, list))
            )
            if not (level := [item for items in held for item in items]):
                return sent
        raise ValueError(f"it is nested over {_DEEPEST} deep")


class Upload(Body):
    name: Annotated[str, Field(max_length=255)]
    content: Base64Bytes
    """The file's bytes as they are on disk, in base64."""

    def document(self, game: str) -> str:
        """What a ruling of this game keeps of the table in this file."""
        from affray.scenarios.reading import read_document

        return read_document([game], self.content, self.name)[2]
