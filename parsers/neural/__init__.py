"""What the neural front ends share. This module itself imports no torch."""

from importlib.util import find_spec

DEFAULT_ENCODER = "cross-encoder/nli-deberta-v3-base"


def missing_packages() -> str | None:
    if all(map(find_spec, ("torch", "tokenizers", "safetensors", "huggingface_hub"))):
        return None
    return "the neural parsers need more packages: pip install 'qrkit[neural]'"
