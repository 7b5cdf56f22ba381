"""WIQA's influence graphs, and the training examples generated from them.

Z raises X and V lowers it; X raises Y and lowers W; U lowers Y; Y moves the outcome.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from qrkit.events import cleaned
from qrkit.forms import Frozen

GRAPHS_AT_ONCE = 2
FOREIGN_PER_GRAPH = 6
# The roles that a question can ask about, for each role that it can perturb.
DOWNSTREAM = {"Z": "XYWO", "V": "XYWO", "X": "YWO", "U": "YO"}

_OPPOSITES = (
    "more/less more/fewer increase/decrease increases/decreases increased/decreased higher/lower larger/smaller"
)
_OPPOSITE = {a: b for pair in reversed(_OPPOSITES.split()) for a, b in (pair.split("/"), pair.split("/")[::-1])}
_REVERSIBLE = re.compile(rf"(?i)\b({'|'.join(_OPPOSITE)})\b")
_BACKGROUND = ["When {a}, {b}", "If {a} then {b}", "{a} means that {b}", "{a} leads to {b}", "{b} because {a}"]


class Graph(Frozen):
    prompt: str
    steps: tuple[str, ...]
    para_outcome_accelerate: str
    para_outcome_decelerate: str
    X: str
    Y: str
    Z: list[str]
    V: list[str]
    W: list[str]
    U: list[str]
    Y_affects_outcome: str
    X_step: int | None = None
    Y_step: int | None = None
    X_direction: Literal["more", "less"] | None = None


class Event(NamedTuple):
    text: str
    role: str
    """Its node's letter; `O` for an outcome; empty for an event from another topic."""
    graph: int = -1
    """Events of one graph have signs relative to each other."""
    sign: int = 0
    """Against its graph's X, or for an outcome against the process."""

    def reversed(self) -> "Event | None":
        if len(_REVERSIBLE.findall(self.text)) != 1:
            return None
        return self._replace(text=_REVERSIBLE.sub(lambda word: _OPPOSITE[word[0].lower()], self.text), sign=-self.sign)


class Example(NamedTuple):
    graphs: list[Graph]
    given: str
    events: list[Event]


def nodes(graph: Graph, index: int) -> list[Event]:
    signed = {
        "Z": (graph.Z, 1),
        "V": (graph.V, -1),
        "X": ([graph.X], 1),
        "Y": ([graph.Y], 1),
        "W": (graph.W, -1),
        "U": (graph.U, -1),
    }
    return [
        Event(cleaned(text), role, index, sign)
        for role, (texts, sign) in signed.items()
        for text in texts
        if cleaned(text)
    ]


def generate(graphs: Sequence[Graph], rng: random.Random) -> Iterator[Example]:
    """One epoch. An example is a passage with the events of a few of its graphs, and some events from other topics."""
    by_passage = defaultdict(list)
    for graph in rng.sample(graphs, len(graphs)):
        by_passage[graph.steps].append(graph)
    everything = [(graph.prompt.casefold(), event.text) for graph in graphs for event in nodes(graph, 0)]
    for same in by_passage.values():
        for chosen in (same[start : start + GRAPHS_AT_ONCE] for start in range(0, len(same), GRAPHS_AT_ONCE)):
            first = chosen[0]
            events = [event for index, graph in enumerate(chosen) for event in nodes(graph, index)]
            events += [
                Event(cleaned(first.para_outcome_accelerate), "O", sign=1),
                Event(cleaned(first.para_outcome_decelerate), "O", sign=-1),
            ]
            events = [(event.reversed() if rng.random() < 0.25 else None) or event for event in events if event.text]
            drawn = rng.choices(everything, k=FOREIGN_PER_GRAPH * len(chosen))
            foreign = [Event(text, "") for prompt, text in drawn if prompt != first.prompt.casefold()]
            given = ""
            if foreign and rng.random() < 0.2:  # background knowledge ties a foreign event to the process
                cause, effect = (
                    foreign.pop(),
                    rng.choice([event for event in events if event.graph == 0 and event.role in "XYW"] or events),
                )
                given = rng.choice(_BACKGROUND).format(a=cause.text, b=effect.text)
                tied = effect._replace(text=cause.text, role="Z")
                events += filter(None, [tied, tied.reversed()])
            yield Example(chosen, given, events + foreign)
