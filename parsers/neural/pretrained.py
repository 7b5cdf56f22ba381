"""Getting the files of a pretrained encoder."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from qrkit.errors import MissingDependency


def encoder_file(encoder: str, name: str) -> Path:
    """`encoder` is a folder, or a name on Hugging Face. A file is downloaded once; after that no network is used."""
    if (local := Path(encoder) / name).is_file():
        return local
    try:
        cached = try_to_load_from_cache(encoder, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(encoder, name))
    except Exception as error:  # the hub's client has no common base for network, HTTP and disk errors
        cause = str(error).strip().partition("\n")[0]
        raise MissingDependency(f"cannot get {name} of the encoder {encoder} from Hugging Face: {cause}") from error
