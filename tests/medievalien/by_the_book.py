"""Ordinary knights, scripted from the rules as written and the default rulings. It imports nothing of Affray's."""


class Knights:
    """`fell` is whether anyone has gone KO so far."""

    def __init__(self, sheets, helpers, dice):
        self.full, self.now = sheets, [dict(sheet) for sheet in sheets]
        self.helpers, self.dice, self.fell = helpers, dice, False

    def standing(self):
        return [seat for seat, sheet in enumerate(self.now) if min(sheet.values()) > 0]

    def help(self):
        return min(len(self.standing()) - 1, self.helpers)

    def roll(self, seat, modifier, attribute=None):
        """Whether it succeeds, and whether it is a critical."""
        sheet = self.now[seat]
        attribute = attribute or max(sheet, key=sheet.get)
        pool = sheet[attribute] + self.help() + modifier
        faces = [self.dice.randint(1, 6) for _ in range(pool if pool > 0 else 2 - pool)]
        face = max(faces) if pool > 0 else min(faces)
        if face <= 3:
            sheet[attribute] -= 1
        elif face <= 5:
            sheet[min([name for name in sheet if sheet[name] > 1] or sheet, key=sheet.get)] -= 1
        self.fell |= seat not in self.standing()
        return face > 3, pool > 0 and faces.count(6) > 1

    def tend(self, seat):
        self.now[seat] = {name: max(rating, 1) for name, rating in self.now[seat].items()}

    def fight(self, hits, modifier, surprise=False):
        for seat in self.standing() if surprise else ():
            self.roll(seat, modifier)
        acted, tended = set(), set()
        while hits and (up := self.standing()):
            if acted.issuperset(up):
                acted = set()
            seat = min(set(up) - acted)
            acted.add(seat)
            again = self.help() + modifier > 0
            fallen = [
                each for each in range(len(self.now)) if each not in up and (again or each not in tended)
            ]
            if hits == 1 or not fallen:
                hits -= self.roll(seat, modifier)[0]
            elif self.roll(seat, 0)[0]:
                self.tend(fallen[0])
                tended.add(fallen[0])
        return not hits

    def hunt(self, attributes, lethality, seals):
        clues, ahead = 0, list(attributes)
        while seals:
            tired = self.now != self.full
            seat = max(range(len(self.now)), key=lambda each: self.now[each][ahead[0]]) if ahead else 0
            able = ahead and (len(self.now) > 1 or self.now[0][ahead[0]] > 1)
            if able and (clues <= lethality - 2 or seals > 1 + tired):
                _, critical = self.roll(seat, 0, ahead.pop(0))
                found = any(self.dice.randint(1, 6) > 2 for _ in range(1 + critical))
                clues, seals = clues + found, seals - (not found)
                if not self.standing():
                    return False
                if seals:
                    self.tend(seat)
            elif tired and seals > 1:
                self.now, seals = [dict(sheet) for sheet in self.full], seals - 1
            else:
                break
        return self.fight(len(self.now) + lethality, clues - lethality, surprise=not seals)
