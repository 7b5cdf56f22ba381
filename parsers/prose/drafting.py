"""From a passage to a theory, with each link's sentence as its note."""

import re

from qrkit import Theory
from qrkit.names import spoken
from qrkit.sentences import split_sentences
from qrkit.statements import Link, Property
from qrkit.theory import assemble

from .links import stated_links
from .merging import Group, content_words, groups_of
from .model import Network

SHORT_RULE = 60
_GRADED = re.compile(
    r"(?i)\b(more|less|fewer|better|worse|(?:high|low|larg|small|long|short|fast|slow|quick|hot|cool|warm|cold|thick|thinn?|"
    r"big|strong|weak|old|young|far|furth|clos|deep|hard|soft|light|dark|bright|loud|quiet|cheap|clean|wet|wid|steep|"
    r"tall|great|soon|lat|rough|smooth|dens|fin|tight|rich|poor)[a-z]{0,2}er|\w{2,}ier)\b"
)


def draft(network: Network, text: str, known: Theory, insist: bool) -> Theory:
    """The links that `text` states. Phrases that mean one of the `known` properties take its name."""
    sentences = split_sentences(text)
    links = stated_links(network, sentences, insist=False)
    if insist and not links:  # a short rule may run across its sentences
        links = stated_links(
            network, [" ".join(sentences)] if len(text.split()) <= SHORT_RULE else sentences, insist=True
        )
    named: dict[str, tuple[str, int]] = {}
    properties: list[Property] = []
    for group in groups_of(network, [(link.cause, link.effect) for link in links], known):
        entry, way = _property(group, known, {*known.by_name, *(entry.name for entry in properties)})
        named |= {phrase: (entry.name, sign * way) for phrase, sign in group.members.items()}
        properties.append(entry)
    drafted: dict[tuple[str, str], Link] = {}
    for link in links:
        (cause, one), (effect, other) = named[link.cause], named[link.effect]
        positive = link.positive == (one == other)
        drafted.setdefault(
            (cause, effect), Link(relation="q+" if positive else "q-", cause=cause, effect=effect, note=link.sentence)
        )
    return assemble([*properties, *drafted.values()])


def _property(group: Group, known: Theory, taken: set[str]) -> tuple[Property, int]:
    """The group as a property named by its most noun-like phrase, and that phrase's direction in the group."""
    name, way = group.known, 1
    if name is None:
        best = min(
            group.members, key=lambda phrase: (bool(_GRADED.search(phrase)), abs(len(content_words(phrase)) - 2.2))
        )
        words = [word.lower() if word.istitle() else word for word in content_words(best) or [best]]
        name, way = re.sub(r"['’]", "", "_".join(words)), group.members[best]
        while name in taken:
            name += "_2"
    entry = known.by_name.get(name) or Property(name=name)
    listed = {wording.casefold() for wording in (spoken(name), *entry.names, *entry.higher, *entry.lower)}
    lists: dict[str, list[str]] = {"names": [], "higher": [], "lower": []}
    for phrase, sign in group.members.items():
        if phrase.casefold() not in listed and " ".join(content_words(phrase)).casefold() != spoken(name).casefold():
            listed.add(phrase.casefold())
            phrase = phrase[0].lower() + phrase[1:] if phrase.split()[0].istitle() else phrase
            lists["lower" if sign != way else "higher" if _GRADED.search(phrase) else "names"].append(phrase)
    return Property.model_validate({"name": name, **lists}), way
