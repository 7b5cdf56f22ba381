"""The knowledge sentence of a QuaRTz row, as its labellers annotated it."""

from typing import Literal

from qrkit.forms import Frozen


class Annotation(Frozen):
    cause_prop: str
    effect_prop: str
    cause_dir_sign: Literal["MORE", "LESS"]
    effect_dir_sign: Literal["MORE", "LESS"]


class Knowledge(Frozen):
    para: str
    para_anno: Annotation
