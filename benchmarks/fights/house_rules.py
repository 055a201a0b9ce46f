"""A plug-in with one game for each house rule that the benchmark times."""

from affray import dawn, dragons, medievalien


class HitchOnTwo(dawn.Rulings):
    def is_hitch(self, face: int) -> bool:
        return face <= 2


class ThreeDice(dawn.Rulings):
    def dice_in_total(self) -> int:
        return 3


class OwnKeep(dawn.Rulings):
    def keep(self, dice: list[int], faces: dawn.Faces) -> dawn.Kept:
        live = sorted(
            (at for at, face in enumerate(faces) if face > 1), key=lambda at: (-faces[at], dice[at])
        )
        hitches = [at for at, face in enumerate(faces) if face == 1]
        return dawn.Kept(live[:3], max(live[3:], key=dice.__getitem__, default=None), hitches)


class HarderFinisher(dragons.Rulings):
    def finishes(self, size: int, energy: int) -> bool:
        return size >= 2 * energy


class CleanHits(medievalien.Rulings):
    def hits_for(self, result: medievalien.Result) -> int:
        return 2 if result == "clean" else super().hits_for(result)


class DearFailure(medievalien.Rulings):
    def fatigue_for_failure(self) -> int:
        return 2


class HitchOnTwoGame(dawn.Game):
    name, rulings = "hitchy", HitchOnTwo


class ThreeDiceGame(dawn.Game):
    name, rulings = "threefold", ThreeDice


class OwnKeepGame(dawn.Game):
    name, rulings = "kept", OwnKeep


class HarderFinisherGame(dragons.Game):
    name, rulings = "harder", HarderFinisher


class CleanHitsGame(medievalien.Game):
    name, rulings = "cleaner", CleanHits


class DearFailureGame(medievalien.Game):
    name, rulings = "dearer", DearFailure
