"""Pictures that are small enough to keep in the repository."""

from pathlib import Path

from PIL import Image


def save_small(image: Image.Image, path: Path, side: int = 1280) -> None:
    small = image.convert("RGB")
    small.thumbnail((side, side))
    small.quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)
