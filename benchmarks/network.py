"""What-if on a generated map like a real signalling network: hubs, many cycles, a fifth of the links negative."""

import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

import networkx as nx

import qrkit

from .measure import median_run


def generate(properties: int, links: int, seed: int = 0) -> list[tuple[str, str, str]]:
    rng, names = random.Random(seed), [f"p{n}" for n in range(properties)]
    # Degrees follow a power law, and hubs both send and receive.
    weights = list(accumulate((rank + 5) ** -0.8 for rank in range(properties)))
    pairs = {(rng.choices(names, cum_weights=weights)[0], name): None for name in names}
    while len(pairs) < links:
        cause, effect = rng.choices(names, cum_weights=weights, k=2)
        pairs[cause, effect] = None
    return [(cause, effect, "-" if rng.random() < 0.2 else "+") for cause, effect in pairs]


def best_ms(action: Callable[[], object]) -> float:
    times = []
    for _ in range(7):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return 1000 * min(times)


def main() -> None:
    links = generate(6000, 20_000)
    # The same question for networkx: a shortest path to each property with each sign.
    signed = nx.DiGraph(((a, way), (b, way if sign == "+" else -way)) for a, b, sign in links for way in (1, -1))
    plain = nx.DiGraph(link[:2] for link in links)
    with qrkit.Reasoner(qrkit.Theory.from_links(links)) as reasoner:
        for source in ("p0", "p50", "p500"):
            print(f"more {source}: {dict(Counter(effect.effect for effect in reasoner.whatif(more=[source]).effects))}")
        ours = best_ms(lambda: reasoner.whatif(more=["p50"]))
    for name, search in [
        (
            "single_source_shortest_path over (property, sign)",
            lambda: nx.single_source_shortest_path(signed, ("p50", 1)),
        ),
        ("bfs_tree over (property, sign)", lambda: nx.bfs_tree(signed, ("p50", 1))),
        ("bfs_tree, ignoring signs", lambda: nx.bfs_tree(plain, "p50")),
    ]:
        theirs = best_ms(search)
        print(f"warm query {ours:.0f} ms; networkx {name} {theirs:.0f} ms; ratio {ours / theirs:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        for scale in (1, 10):
            path = Path(folder) / "network.sif"
            path.write_text("".join(f"{a}\t{sign}1\t{b}\n" for a, b, sign in generate(6000 * scale, 20_000 * scale)))
            command = ["whatif", "--theory", str(path), "--more", "p50", "--json"]
            print(f"whole command, {20_000 * scale:,} links: {median_run(*command, runs=3 if scale == 1 else 1)}")


if __name__ == "__main__":
    main()
