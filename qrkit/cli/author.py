"""`qrkit author-theory`."""

import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import checking, files, limits
from ..authoring.draft import Draft, parse_link
from ..errors import QrkitError
from ..pipeline import Pipeline
from ..proofs import link_sentence
from ..statements import Link, Property
from . import flags
from .output import say, say_json, size_of, warn

_USAGE = """without a terminal, say what to add with flags:
  --link "q-(price, demand)"
  --property price --names cost --higher pricier --lower cheaper
  --extends THEORY
  --from-text FILE --yes"""

Words = list[str] | None


def author_theory(
    file: Annotated[Path, Argument(help="The .qr file to create or extend.")],
    link: Annotated[Words, Option(help='A link such as "q-(price, demand)". May be repeated.')] = None,
    name: Annotated[Words, Option("--property", help="A property to add or describe.")] = None,
    names: Annotated[Words, Option(help="Its other names, separated by commas.")] = None,
    higher: Annotated[Words, Option(help="Words for more of it.")] = None,
    lower: Annotated[Words, Option(help="Words for less of it.")] = None,
    extends: Annotated[Words, Option(metavar="THEORY", help="Include a bundled theory or a file.")] = None,
    replace: Annotated[bool, Option("--replace", help="Let a --link change the sign of one already there.")] = False,
    from_text: Annotated[Path | None, Option(help="Draft links from a passage; - is standard input.")] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Accept every drafted link.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the diff and write nothing.")] = False,
    model: flags.Model = None,
    device: flags.Device = flags.DeviceName.auto,
    as_json: flags.Json = False,
) -> None:
    """Create or extend a theory: with flags, or else in a dialogue."""
    if (names or higher or lower) and len(name or []) != 1:
        raise QrkitError("--names, --higher and --lower describe one --property at a time")
    draft = Draft(file)
    with closing(Pipeline(None, model, device.value)) as pipeline:
        try:
            if not (link or name or extends or from_text):
                if not sys.stdin.isatty() or dry_run or as_json:
                    raise QrkitError(_USAGE)
                from .dialogue import Dialogue

                Dialogue(draft, pipeline).run()
                return
            before = {problem.message for problem in checking.problems(pipeline.engine, draft.theory)}
            for source in extends or []:
                draft.extend(source)
            for text in name or []:
                draft.add_property(
                    Property(
                        name=text,
                        names=flags.split_words(names),
                        higher=flags.split_words(higher),
                        lower=flags.split_words(lower),
                    )
                )
            for text in link or []:
                draft.add_link(parse_link(text), replace)
            if from_text:
                _add_from_text(draft, pipeline, from_text, approve=not (yes or dry_run))
            found = [
                problem for problem in checking.problems(pipeline.engine, draft.theory) if problem.message not in before
            ]
        except KeyboardInterrupt:
            warn(f"\nInterrupted. {file} is as it was.")
            raise typer.Exit(130) from None
    _finish(draft, found, dry_run, as_json)


def _finish(draft: Draft, found: Sequence[checking.Problem], dry_run: bool, as_json: bool) -> None:
    for problem in found:
        warn(str(problem) + ("; --replace changes the old link instead" if problem.kind == "contradiction" else ""))
    diff, broken = draft.diff(), any(problem.severity == "error" for problem in found)
    written = not dry_run and not broken and draft.save()
    if as_json:
        say_json(
            {"file": str(draft.path), "written": written, "diff": diff, "problems": [p.model_dump() for p in found]}
        )
    elif dry_run or not diff:
        say(diff or "Nothing to change.")
    elif written:
        say(f"Wrote {draft.path}: {size_of(draft.theory)}.")
    if broken:
        warn(f"The change would break an `expect` line, so {draft.path} is as it was.")
        raise typer.Exit(1)


def _add_from_text(draft: Draft, pipeline: Pipeline, source: Path, approve: bool) -> None:
    if approve and (not sys.stdin.isatty() or source == files.STDIN):
        raise QrkitError("there is no terminal to approve links at; pass --yes to accept all, or --dry-run to see them")
    text = files.read_text(source)
    limits.check_length(text, "passage", limits.PASSAGE_CHARACTERS)
    drafted = pipeline.front_ends.call("read_links", text, draft.theory, False)
    if not drafted.links:
        warn(f"{source} states no link between two properties, so nothing was written.")
        raise typer.Exit(1)
    # A sentence that is already a note has been read before, though its phrases may now match other names.
    read_before = {link.note for link in draft.theory.links}
    links = [link for link in drafted.links if link.note not in read_before]
    links = [link for link in map(_approved, links) if link] if approve else links
    used = {name for link in links for name in (link.cause, link.effect)}
    for entry in drafted.properties:
        if entry.name in used and entry.has_words():
            draft.add_property(entry)
    for link in links:
        draft.add_link(link)


def _approved(link: Link) -> Link | None:
    from .dialogue import choose

    say("", f"{link.head()}  {link_sentence(link)}")
    choice = choose("Add it?", ["yes", "no", "flip its sign", "swap cause and effect"], "yes")
    if choice.startswith("flip"):
        return link.model_copy(update={"relation": "q-" if link.sign == "+" else "q+"})
    if choice.startswith("swap"):
        return link.model_copy(update={"cause": link.effect, "effect": link.cause})
    return link if choice == "yes" else None
