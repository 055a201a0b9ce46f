"""The GM's two dice in a test."""

DIFFICULTIES = {"very easy": 4, "easy": 6, "challenging": 8, "hard": 10, "very hard": 12}


def difficulty_dice(difficulty: str) -> tuple[int, ...]:
    return (DIFFICULTIES[difficulty],) * 2 if difficulty else ()
