"""The meaning of a theory by plain enumeration of every chain. It shares no code with the engine."""

SIGN = {"+": 1, "-": -1, "?": 0}


def random_theory(rng, size, contexts=()):
    """Links as (cause, effect, relation, context), and the text of their theory."""
    names = [f"p{n}" for n in range(size)]
    relations = ["q+", "q-"] * 5 + ["i+", "i-", "q?"]
    links = [
        (rng.choice(names), rng.choice(names), rng.choice(relations), rng.choice([None, *contexts]))
        for _ in range(rng.randint(size - 2, 2 * size))
    ]
    lines = [f"property {name} {{}}" for name in names] + [f"context {name} {{}}" for name in contexts]
    for cause, effect, relation, context in links:
        link = f"{relation}({cause}, {effect})"
        lines.append(f"context {context} {{ {link} }}" if context else link)
    return names, links, "\n".join(lines)


def within(links, context):
    return [(cause, effect, SIGN[relation[1]]) for cause, effect, relation, c in links if c in (None, context)]


def forward_chains(links, path, sign, barred):
    """(end, sign, length) of every chain that extends `path`."""
    for cause, effect, link_sign in links:
        if cause == path[-1] and effect not in path and effect not in barred:
            yield effect, sign * link_sign, len(path)
            yield from forward_chains(links, [*path, effect], sign * link_sign, barred)


def comparing_chains(links, observed):
    def is_explained(effect, sign, start):
        return sign != 0 and any(
            (end, way) == (effect, sign)
            for other, difference in observed.items()
            if other != start and difference
            for end, way, _ in forward_chains(links, [other], difference, set(observed) - {effect})
        )

    def extend(path, sign):
        yield from forward_chains(links, path, sign, observed)
        if not is_explained(path[-1], sign, path[0]):
            for cause, effect, link_sign in links:
                if effect == path[-1] and cause not in path and cause not in observed:
                    yield cause, sign * link_sign, len(path)
                    yield from extend([*path, cause], sign * link_sign)

    for start, difference in observed.items():
        if difference:
            yield from extend([start], difference)


def verdict(signs):
    if {1, -1} <= signs:
        return "ambiguous"
    return "unknown" if 0 in signs else "more" if 1 in signs else "less" if -1 in signs else "no_effect"
