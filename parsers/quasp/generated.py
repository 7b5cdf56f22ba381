"""Plain questions made from a theory's words, for the shapes that labelled rows have few of.

Their properties need not be linked: a parser reads what is asked, whether or not the theory can answer it.
"""

import random
from collections.abc import Sequence
from itertools import product

from qrkit import Theory
from qrkit.form_reader import parse_form
from qrkit.names import spoken, written
from qrkit.statements import Property

from .examples import Example

_NAMES = [
    "Ana",
    "Bilal",
    "Chloe",
    "Dev",
    "Elsa",
    "Femi",
    "Gus",
    "Hana",
    "Ivo",
    "Jun",
    "Oakley",
    "Redford",
    "Norton",
    "Lakeside",
]
_NOUNS = [
    "site",
    "sample",
    "batch",
    "model",
    "group",
    "farm",
    "town",
    "room",
    "trial",
    "unit",
    "plot",
    "shop",
    "team",
    "tank",
]
_KINDS = [
    "north",
    "south",
    "east",
    "old",
    "new",
    "red",
    "blue",
    "green",
    "first",
    "second",
    "third",
    "morning",
    "evening",
]
_THINGS = [
    "kettle",
    "barn",
    "river",
    "van",
    "orchard",
    "cellar",
    "ferry",
    "lamp",
    "meadow",
    "harbour",
    "attic",
    "bakery",
]
_TIMES = ["Monday", "Tuesday", "Friday", "January", "April", "June", "October", "spring", "winter", "summer"]
_UNITS = [
    ["cm", "m", "mm"],
    ["minutes", "hours", "days"],
    ["kg", "grams"],
    ["percent"],
    ["degrees"],
    [""],
    ["units"],
    ["mph"],
]
_WORD = {1: "higher", -1: "lower"}


class _Writer:
    def __init__(self, theory: Theory, entries: Sequence[Property], rng: random.Random) -> None:
        self.theory, self.rng = theory, rng
        self.told, self.asked, self.also = rng.sample(entries, 3) if len(entries) > 2 else rng.choices(entries, k=3)
        noun = rng.choice(_NOUNS)
        pools = [_NAMES, _TIMES, [f"the {kind} {noun}" for kind in _KINDS], [f"the {thing}" for thing in _THINGS]]
        self.worlds = rng.sample(rng.choice([*pools, pools[2], [f"{noun} {letter}" for letter in "ABCXY"]]), 3)

    def noun(self, entry: Property) -> str:
        return self.rng.choice([spoken(entry.name), spoken(entry.name), *entry.names])

    def graded(self, entry: Property, sign: int) -> str:
        """A phrase such as "has more heat" or "is hotter"."""
        phrases, pick = entry.higher if sign > 0 else entry.lower, self.rng.choice
        if phrases and self.rng.random() < 0.7:
            phrase = pick(phrases)
            return phrase if phrase.split()[0].endswith("s") and not phrase.startswith("less") else f"is {phrase}"
        return f"has {pick(['more', 'higher', 'greater'] if sign > 0 else ['less', 'lower'])} {self.noun(entry)}"

    def comparison(self, first: int, second: int, sign: int) -> str:
        """That `first` has more (or less) than `second`, said from either side."""
        if self.rng.random() < 0.5:
            first, second, sign = second, first, -sign
        a, b, noun = self.worlds[first], self.worlds[second], self.noun(self.told)
        return self.rng.choice(
            [
                *[f"{a} {self.graded(self.told, sign)} than {b}"] * 4,
                f"{noun} is {_WORD[sign]} for {a} than for {b}",
                f"there is {'more' if sign > 0 else 'less'} {noun} in {a} than in {b}",
                f"compared with {b}, {a} {self.graded(self.told, sign)}",
                f"{a} does not have as {'much' if sign < 0 else 'little'} {noun} as {b}",
            ]
        )

    def atom(self, entry: Property, sign: int, *worlds: int) -> str:
        return f"qrel({written(entry.name)}, {_WORD[sign]}, {', '.join(f'w{world}' for world in worlds)})"

    def example(
        self, kind: str, sentences: list[str], setup: list[str], claims: list[str], options: Sequence[str] = ()
    ) -> Example:
        stem = " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)
        form = parse_form(f"{', '.join(setup)} -> {' ; '.join(claims)}")
        mentions = {
            f"w{n}": [world.removeprefix("the ")]
            for n, world in enumerate(self.worlds)
            if world.lower() in stem.lower()
        }
        return Example(self.theory, kind, stem, tuple(options), (form,), mentions)

    def asking_which(self, story: str, setup: list[str], count: int) -> Example:
        sign = self.rng.choice([1, -1])
        phrase = self.graded(self.asked, sign)
        if count > 2 and self.rng.random() < 0.7:
            extreme = self.rng.choice(["most", "highest"] if sign > 0 else ["least", "lowest"])
            phrase = f"has the {extreme} {self.noun(self.asked)}"
        question = f"{self.rng.choice(['Which', 'Which one', 'So which', 'Which of them'])} {phrase}?"
        claims = [self.atom(self.asked, sign, world) for world in range(count)]
        return self.example("choice", [story, question], setup, claims, self.worlds[:count])

    def plain(self) -> Example:
        sign, claimed = self.rng.choices([1, -1], k=2)
        story, setup = f"{self.comparison(0, 1, sign)}.", [self.atom(self.told, sign, 0)]
        if self.rng.random() < 0.15:
            self.asked = self.told
        noun, world, shape = self.noun(self.asked), self.rng.randrange(2), self.rng.random()
        if shape < 0.5:
            return self.asking_which(story, setup, 2)
        if shape < 0.7:
            question = f"Does {self.worlds[world]} have {'more' if claimed > 0 else 'less'} {noun}?"
            return self.example(
                "yesno", [story, question], setup, [self.atom(self.asked, s, world) for s in (claimed, -claimed)]
            )
        change = self.rng.choice(["rises", "goes up", "increases"] if sign > 0 else ["falls", "goes down", "decreases"])
        told = f"{self.rng.choice(['if', 'when'])} {self.noun(self.told)} {change}"
        question = self.rng.choice([f"{told}, what happens to {noun}?", f"What happens to {noun} {told}?"])
        return self.example("how", [question], setup, [self.atom(self.asked, s, 0) for s in (1, -1)])

    def whatif(self) -> Example:
        pushed = {
            entry.name: self.rng.choice([1, -1]) for entry in (self.told, self.also)[: self.rng.choice([1, 2, 2])]
        }
        verbs = {1: ["rises", "goes up", "is increased", "doubles"], -1: ["falls", "goes down", "is cut", "drops"]}
        changes = [
            f"{self.noun(self.theory.by_name[name])} {self.rng.choice(verbs[sign])}" for name, sign in pushed.items()
        ]
        change, noun = self.rng.choice([" and ", " while ", " but "]).join(changes), self.noun(self.asked)
        if self.asked.name in pushed or self.rng.random() < 0.35:
            text = self.rng.choice(
                [f"What if {change}?", f"What happens when {change}?", f"Suppose {change}. What follows?"]
            )
            return Example(self.theory, "whatif", text, pushed=pushed)
        text = self.rng.choice([f"If {change}, what happens to {noun}?", f"How does {noun} change if {change}?"])
        return Example(self.theory, "whatif", text, pushed=pushed, watched=(self.asked.name,))

    def three(self) -> Example:
        top, middle, bottom = self.rng.sample(range(3), 3)
        sign, shape = self.rng.choice([1, -1]), self.rng.random()
        if shape < 0.2:
            extreme = f"{self.worlds[top]} has the {'most' if sign > 0 else 'least'} {self.noun(self.told)}"
            story = f"Of {self.worlds[0]}, {self.worlds[1]} and {self.worlds[2]}, {extreme}."
            return self.asking_which(story, [self.atom(self.told, sign, top)], 3)
        pairs = self.rng.sample([(top, middle), (top if shape < 0.35 else middle, bottom)], 2)
        story = self.rng.choice([", and ", ", but ", ", while ", "; "]).join(
            self.comparison(a, b, sign) for a, b in pairs
        )
        return self.asking_which(f"{story}.", [self.atom(self.told, sign, a, b) for a, b in pairs], 3)

    def quantity(self) -> Example:
        count, units, noun = self.rng.choice([2, 3, 3]), self.rng.choice(_UNITS), self.noun(self.told)
        values = [
            f"{number} {self.rng.choice(units)}".strip()
            for number in self.rng.sample(range(2, self.rng.choice([12, 99, 950])), count)
        ]
        opening, pattern = self.rng.choice(
            [
                (f"{noun} is ", "{value} for {world}"),
                (f"We measured {noun}: ", "{value} in {world}"),
                (f"For {noun}, ", "{world} comes to {value}"),
                (f"Over {self.rng.randint(2, 9)} checks of {noun}, ", "{world} showed {value}"),
                ("", f"{{world}} has a {noun.replace('{', '').replace('}', '')} of {{value}}"),
            ]
        )
        parts = [pattern.format(world=world, value=value) for world, value in zip(self.worlds, values, strict=False)]
        setup = [f"qval({written(self.told.name)}, {value}, w{world})" for world, value in enumerate(values)]
        return self.asking_which(f"{opening}{', '.join(parts[:-1])} and {parts[-1]}.", setup, count)

    def compound(self) -> Example:
        sign, world = self.rng.choice([1, -1]), self.rng.randrange(2)
        entries = (self.asked, self.also)
        phrases = {(entry.name, s): self.graded(entry, s) for entry in entries for s in (1, -1)}
        chosen = self.rng.sample(list(product([1, -1], repeat=2)), self.rng.randint(2, 4))
        claims = [
            ", ".join(self.atom(entry, s, world) for entry, s in zip(entries, signs, strict=True)) for signs in chosen
        ]
        options = [
            " and ".join(phrases[entry.name, s] for entry, s in zip(entries, signs, strict=True)) for signs in chosen
        ]
        sentences = [
            f"{self.comparison(0, 1, sign)}.",
            f"{self.rng.choice(['So', 'This means', 'We expect that'])} {self.worlds[world]}",
        ]
        return self.example("choice", sentences, [self.atom(self.told, sign, 0)], claims, options)


def generate(theories: Sequence[Theory], without: Sequence[str], count: int, rng: random.Random) -> list[Example]:
    usable = [(theory, [entry for entry in theory.properties if entry.name not in without]) for theory in theories]
    usable = [(theory, entries) for theory, entries in usable if entries]
    shapes = [_Writer.plain, _Writer.three, _Writer.quantity, _Writer.compound, _Writer.whatif]
    return [
        shape(_Writer(*rng.choice(usable), rng))
        for shape in rng.choices(shapes, [2, 6, 1.5, 1, 2], k=count if usable else 0)
    ]
