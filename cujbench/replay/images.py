"""A picture of a difference."""

import io
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from cujbench.files import atomic

_CAPTION, _GAP = 32, 12
# Screenshots are lossy, so a small change in a pixel is no change.
_NOISE = 28


def write_image_diff(recorded: bytes, replayed: bytes, path: Path) -> None:
    """Write a PNG of the two screenshots, beside a third in which what changed is red."""
    old, new = (Image.open(io.BytesIO(data)).convert("RGB") for data in (recorded, replayed))
    width, height = max(old.width, new.width), max(old.height, new.height)
    old, new = (image.crop((0, 0, width, height)) for image in (old, new))
    red, green, blue = ImageChops.difference(old, new).filter(ImageFilter.BoxBlur(1)).split()
    distance = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    changed = distance.point(lambda level: 200 * (level > _NOISE)).filter(ImageFilter.MaxFilter(3))
    marked = Image.blend(new.convert("L").convert("RGB"), Image.new("RGB", new.size, "white"), 0.6)
    marked.paste("red", mask=changed)

    sheet = Image.new("RGB", (3 * width + 2 * _GAP, height + _CAPTION), "#333")
    for column, (title, image) in enumerate(
        [("Recorded", old), ("Replayed", new), ("Changed", marked)]
    ):
        left = column * (width + _GAP)
        ImageDraw.Draw(sheet).text((left + 8, 5), title, "white", font_size=18)
        sheet.paste(image, (left, _CAPTION))
    with atomic(path) as partial:
        sheet.save(partial, "PNG")
