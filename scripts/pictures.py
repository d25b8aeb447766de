"""Pictures that are small enough to keep in the repository."""

from pathlib import Path

from PIL import Image


def save_small(image: Image.Image, path: Path) -> None:
    small = image.convert("RGB")
    small.thumbnail((1280, 1280))
    small.quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)
