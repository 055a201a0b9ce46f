"""Policy iteration for a party that works together. Values are [Hits still needed, node of `team_states`].

Every turn scores a Hit or lowers the party's height, but for a KO and its tending, which can go round for ever.
So states are solved in waves of equal height plus Hits to go, and within a wave each group of states that differ only
in who is KO and who has acted is one small linear system.
"""

import numpy as np

from affray.games.medievalien.solver.factors import CLEAN, COST, Floats, Ints
from affray.games.medievalien.solver.team_graph import Graph, weigh
from affray.games.medievalien.solver.terms import Terms

_GAIN = 1 + 1e-11
"""Play changes only for more than rounding, so it never takes up a cycle that leads nowhere."""


class TeamValues:
    """`win[spare + need, node]` is the chance to score `need` more Hits, by that `deed`, with a cost `paid` that way.

    The `spare` rows are for a last blow that scores more than is needed.
    """

    def __init__(self, graph: Graph, terms: Terms) -> None:
        self.graph, size = graph, len(graph.nodes)
        self.by_roll = graph.turns.chances(terms)
        self.spare = spare = max(graph.turns.scores) - 1
        self.win: Floats = np.zeros((spare + terms.need + 1, size))
        self.win[: spare + 1] = 1
        self.deed = np.tile(graph.first.astype(np.int32), (len(self.win), 1))
        self.paid = np.zeros(self.win.shape, np.int8)
        self._chances = self.by_roll.take(graph.roll, axis=1)
        self._forms = np.zeros((size, graph.slot.max() + 2))
        height = graph.nodes.height
        for wave in range(height[1] + 1, height[-1] + terms.need + 1):
            start, end = np.searchsorted(height, (max(wave - terms.need, 0), wave))
            self._solve(np.arange(start, end), (wave + spare) * size)
        del self._chances, self._forms

    def after(self, deeds: Ints, need: Ints | int) -> Floats:
        """[link, deed]: the chance to win after each thing that can follow."""
        graph = self.graph
        wave = (need + self.spare + graph.nodes.height.take(graph.deeds.state.take(deeds))) * len(graph.nodes)
        return np.asarray(self.win.take(graph.links.take(deeds, axis=1) + wave))

    def _solve(self, nodes: Ints, wave: int) -> None:
        graph, size = self.graph, len(self.graph.nodes)
        here = wave - graph.nodes.height.take(nodes) * size + nodes
        # The play for one Hit fewer is a close first guess.
        for table in (self.deed.ravel(), self.paid.ravel()):
            table[here] = table.take(here - size)
        while len(nodes):
            self._evaluate(nodes, here, wave)
            changed = np.zeros(size, bool)
            changed[graph.group.take(self._improve(nodes, here, wave))] = graph.nodes.sheets.tending
            again = changed.take(graph.group.take(nodes))
            nodes, here = nodes[again], here[again]

    def _evaluate(self, nodes: Ints, here: Ints, wave: int) -> None:
        """The chance to win by the present play. A `form` gives it by the group's unknowns, and then a constant."""
        graph, win, forms = self.graph, self.win.ravel(), self._forms
        deed, rows = self.deed.take(here), len(graph.links)
        links = (
            np.array([0, 1, *range(rows - len(self._chances) + CLEAN, rows)])[:, None] * len(graph.roll)
            + deed
        )
        links[COST] += self.paid.take(here).astype(np.intp) * len(graph.roll)
        chances = self._chances.take(deed, axis=1)
        win[here] = 0
        known = (chances * win.take(graph.links.take(links) + wave)).sum(axis=0)
        if not graph.nodes.sheets.tending:
            win[here] = known
            return
        cycling, stage, slot = graph.cycling.take(links), graph.stage.take(nodes), graph.slot.take(nodes)
        unknowns = forms.shape[1] - 1
        forms[nodes[stage == 0]] = np.eye(unknowns + 1).take(slot[stage == 0], axis=0)
        for number in range(stage.max(), -1, -1):
            each = np.flatnonzero(stage == number)
            form = np.einsum(
                "ln,lnu->nu", chances.take(each, axis=1), forms.take(cycling.take(each, axis=1), axis=0)
            )
            form[:, -1] += known.take(each)
            if number:
                forms[nodes.take(each)] = form
        places = np.zeros(len(forms), np.intp)
        groups = graph.group.take(nodes[slot == 0])
        places[groups] = np.arange(len(groups))
        group = places.take(graph.group.take(nodes))
        systems = np.zeros((len(groups), unknowns, unknowns + 1))
        systems[group.take(each), slot.take(each)] = form
        solved = np.ones((len(groups), unknowns + 1))
        solved[:, :-1] = np.linalg.solve(np.eye(unknowns) - systems[:, :, :-1], systems[:, :, -1:])[:, :, 0]
        win[here] = np.einsum("nu,nu->n", forms.take(nodes, axis=0), solved.take(group, axis=0))

    def _improve(self, nodes: Ints, here: Ints, wave: int) -> Ints:
        """Take a better deed wherever there is one, and give those nodes."""
        graph, count = self.graph, self.graph.count.take(nodes)
        owner = np.repeat(np.arange(len(nodes)), count)
        deeds = np.arange(len(owner)) + (graph.first.take(nodes) - np.cumsum(count) + count).take(owner)
        if deeds[-1] - deeds[0] == len(deeds) - 1:  # a whole wave, which needs no gathering
            whole = slice(deeds[0], deeds[-1] + 1)
            links, chances = graph.links[:, whole], self._chances[:, whole]
        else:
            links, chances = graph.links.take(deeds, axis=1), self._chances.take(deeds, axis=1)
        wins = self.win.take(links + wave)
        worth = weigh(chances, wins)
        better = np.flatnonzero(worth > (self.win.take(here) * _GAIN + 1e-300).take(owner))
        places = here.take(owner.take(better))
        np.maximum.at(self.win.ravel(), places, worth.take(better))
        best = better[worth.take(better) == self.win.take(places)]
        places = here.take(owner.take(best))
        self.deed.ravel()[places] = deeds.take(best)
        self.paid.ravel()[places] = (
            wins[1 : 1 + len(graph.nodes.sheets.marks)].take(best, axis=1).argmax(axis=0)
        )
        return np.asarray(nodes.take(owner.take(best)))
