"""A house rule: MedievAlien, except that a chosen 4 is a failure."""

from affray import medievalien


class GrimRulings(medievalien.Rulings):
    def result_of_face(self, face: int) -> medievalien.Result:
        return "failure" if face == 4 else super().result_of_face(face)


class Grim(medievalien.Game):
    name = "grim"
    title = "Grim MedievAlien"
    rulings = GrimRulings
