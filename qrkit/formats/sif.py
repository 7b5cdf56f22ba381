"""The simple interaction format: source, sign and one or more targets, split by tabs."""

from .. import limits
from ..errors import QrkitError
from ..theory import Theory
from . import losses
from .builder import Builder, sign_of


def read(data: bytes, builder: Builder) -> None:
    text = builder.text(data)
    limits.check_link_count(text.count("\n") - 2, builder.path.name)
    separator = "\t" if "\t" in text else None  # the format's own rule: spaces split only in a file with no tab
    for place, line in enumerate(text.split("\n"), 1):
        cells = [cell.strip() for cell in line.strip().split(separator)]
        if not line.strip() or (
            [cell.casefold() for cell in cells[:3:2]] == ["source", "target"] and not sign_of(cells[1])
        ):
            continue
        if len(cells) == 1:
            builder.add_property(cells[0], place)
        elif len(cells) == 2:
            raise builder.error(f"row {place} needs a source, a sign and a target", place)
        elif (sign := sign_of(cells[1])) is None:
            raise builder.error(f"row {place} has the unknown sign {cells[1]!r}; write 1 or -1", place)
        else:
            for target in filter(None, cells[2:]):
                builder.add_link(cells[0], target, sign[0], place, sign[1])


def write(theory: Theory, ending: str) -> bytes:
    if unfit := [name for name in theory.by_name if name != name.strip() or set(name) & set("\t\r\n")]:
        raise QrkitError(f"SIF cannot hold the name {unfit[0]!r}: it has a tab, a line break or a space at one end")
    losses.warn_of_losses(
        theory,
        "SIF",
        losses.NOTES,
        losses.WEIGHTS,
        losses.CONTEXTS,
        losses.INFLUENCES,
        losses.UNSIGNED,
        losses.UNLINKED,
    )
    signed = (link for link in theory.links if link.sign != "?")
    return "".join(f"{link.cause}\t{1 if link.sign == '+' else -1}\t{link.effect}\n" for link in signed).encode()
