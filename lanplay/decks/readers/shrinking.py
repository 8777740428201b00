"""Shrinks an image file to a small picture in few colours, which leaves all its metadata behind.

This is the only code that runs an image decoder, and only on a file that this laptop's player
named. Import it late: Pillow is slow to load.
"""

import contextlib
import io
import re
import warnings
from functools import cache

from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from lanplay.decks.cards import MAX_PALETTE_COLOURS, Photo
from lanplay.decks.readers.collector import BadFile
from lanplay.decks.wire import MAX_COMPRESSED_BYTES, MAX_PHOTO_SIDE
from lanplay.i18n.sentences import tr

# A phone's largest photo has 200. Such a JPEG is decoded at an eighth of its width and height.
MAX_MEGAPIXELS = 210
# For a format that can only be decoded whole.
MAX_DECODED_MEGAPIXELS = 120
# Pillow knows dozens of other formats, and starts another program for some of them. TIFF is left
# out because its decoder prints its complaints straight onto the terminal.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP")
# Phones store a depth map or a brightness map as a further frame of a still JPEG or HEIC.
_FRAMES_MEAN_ANIMATION = ("PNG", "WEBP", "AVIF", "GIF")
_HEIC_SIGNATURE = re.compile(rb"(?s)....ftyp(hei|hev|m[is]f1)")
_AVIF_SIGNATURE = re.compile(rb"(?s)....ftypavi[fs]")
_JPEG_START = b"\xff\xd8"
_JPEG_SCAN = b"\xff\xda"
_JPEG_END = b"\xff\xd9"
_JPEG_READ_AHEAD = bytes(16)
_JPEG_HEADER_OF_72_DPI = b"\xff\xe0\x00\x10JFIF\x00\x01\x01\x01\x00\x48\x00\x48\x00\x00"
# Choosing the palette from every third row and column is several times as fast, and looks the same.
_SAMPLE_SIDE = MAX_PHOTO_SIDE // 3
# The palette is refined until fewer pixels than this change their colour.
_SETTLED_PIXELS = 1000

# Pillow's own limit is lower than a phone's photo.
Image.MAX_IMAGE_PIXELS = MAX_MEGAPIXELS * 1_000_000


def shrink(data: bytes) -> Photo:
    try:
        # Pillow warns of odd metadata, and of sizes that are checked here.
        with warnings.catch_warnings(action="ignore"):
            picture = _small_picture(_decoded(data))
    except BadFile:
        raise
    except Image.DecompressionBombError:
        raise _too_large(MAX_MEGAPIXELS) from None
    except UnidentifiedImageError:
        raise _unknown_format(data) from None
    except Exception:  # On a damaged file, the decoders raise a dozen unrelated types.
        raise BadFile(tr("this photo is damaged or cut short. Copy or save it again.")) from None
    return _with_a_palette(picture)


@cache
def _has_heic_decoder() -> bool:
    """There is none for some systems, such as 32-bit Windows."""
    try:
        from pillow_heif import register_heif_opener

        register_heif_opener()
    except ImportError:
        return False
    return True


def _decoded(data: bytes) -> Image.Image:
    """Refuses what it can from the file's header, before any pixel is decoded."""
    image = _opened(data)
    if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
        raise _too_large(MAX_MEGAPIXELS)
    has_frames = getattr(image, "is_animated", False)
    if has_frames and image.format in _FRAMES_MEAN_ANIMATION:
        raise BadFile(tr("this picture is animated. Save one frame of it as JPEG or PNG."))
    # Lets a JPEG or HEIC be decoded at a fraction of its size, which is several times as fast.
    image.draft(None, _fitted(image.size, MAX_PHOTO_SIDE))
    if image.width * image.height > MAX_DECODED_MEGAPIXELS * 1_000_000:
        raise _too_large(MAX_DECODED_MEGAPIXELS)
    image.load()
    return image


def _opened(data: bytes) -> Image.Image:
    if data.startswith(_JPEG_START):
        return _opened_jpeg(data)
    if _AVIF_SIGNATURE.match(data):
        # Its decoder gives up at a damaged EXIF, which an AVIF doesn't need to stand upright.
        data = data.replace(b"\0\0Exif", b"\0\0skip", 1)
    formats = list(_FORMATS)
    if _HEIC_SIGNATURE.match(data) and _has_heic_decoder():
        formats.append("HEIF")
    return Image.open(io.BytesIO(data), formats=formats)


def _opened_jpeg(data: bytes) -> Image.Image:
    """Mends two harmless faults that viewers pass over, and Pillow doesn't."""
    file = io.BytesIO(data)
    try:
        image = Image.open(file, formats=["JPEG"])
    except UnidentifiedImageError:
        # With no resolution in the header, Pillow looks in the EXIF, and gives up at an odd one.
        file = io.BytesIO(data.replace(_JPEG_START, _JPEG_START + _JPEG_HEADER_OF_72_DPI, 1))
        image = Image.open(file, formats=["JPEG"])
    # The end marker may be missing. Simply adding one would also pass half a photo, with the rest
    # in grey. But a progressive JPEG needs it, and is whole once its second scan has begun.
    has_another_scan = image.info.get("progressive") and data.find(_JPEG_SCAN, file.tell()) >= 0
    file.seek(0, io.SEEK_END)
    if has_another_scan:
        file.write(_JPEG_END)
    else:
        file.write(_JPEG_READ_AHEAD)
    return image


def _fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    """The same shape, with no side longer than `side`."""
    width, height = size
    scale = min(side / max(width, height), 1)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def _small_picture(image: Image.Image) -> Image.Image:
    small = _in_8_bit_colour(image)
    small.thumbnail((MAX_PHOTO_SIDE, MAX_PHOTO_SIDE), Image.Resampling.LANCZOS)
    picture = _on_white(small)
    _turn_upright(picture, image)
    if profile := image.info.get("icc_profile"):
        _convert_to_srgb(picture, profile)
    return picture


def _in_8_bit_colour(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":
        # Converting alone would clip 16-bit grey to white.
        image = image.point(lambda level: level / 257)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    # Converting to the same mode would copy all the pixels.
    if image.mode == mode:
        return image
    return image.convert(mode)


def _on_white(image: Image.Image) -> Image.Image:
    """Whatever lies hidden under transparent pixels must not show."""
    picture = Image.new("RGB", image.size, "white")
    picture.paste(image, mask=image.convert("RGBA"))
    return picture


def _turn_upright(picture: Image.Image, original: Image.Image) -> None:
    """Takes over this one tag, since Pillow would write all the others again, and can't always."""
    with contextlib.suppress(Exception):  # A damaged EXIF raises many types, and costs only this.
        orientation = original.getexif().get(ExifTags.Base.Orientation, 1)
        picture.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(picture, in_place=True)


def _convert_to_srgb(picture: Image.Image, profile: bytes) -> None:
    """An iPhone's wider colours would look dull otherwise. A profile that fails is ignored."""
    with contextlib.suppress(ImageCms.PyCMSError):
        srgb = ImageCms.createProfile("sRGB")
        ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, inPlace=True)


def _with_a_palette(picture: Image.Image) -> Photo:
    """With as many colours as the limit on its bytes allows. Even noise fits with 32."""
    sample = picture.resize(_fitted(picture.size, _SAMPLE_SIDE), Image.Resampling.NEAREST)
    colours = MAX_PALETTE_COLOURS
    while True:
        chosen = sample.quantize(colours, kmeans=_SETTLED_PIXELS)
        reduced = picture.quantize(palette=chosen, dither=Image.Dither.NONE)
        palette = bytes(reduced.getpalette() or ())
        photo = Photo.from_indices(reduced.width, reduced.height, reduced.tobytes(), palette)
        if len(photo.pixels) <= MAX_COMPRESSED_BYTES:
            return photo
        colours //= 2


def _unknown_format(data: bytes) -> BadFile:
    if _HEIC_SIGNATURE.match(data) and not _has_heic_decoder():
        return BadFile(tr("lanplay has no HEIC decoder on this computer. Save it as JPEG."))
    return BadFile(
        tr("this is not a JPEG, PNG, WebP or HEIC photo, or it is damaged. Save it again as JPEG.")
    )


def _too_large(most: int) -> BadFile:
    return BadFile(
        tr("this photo has more than {most} megapixels. Save a smaller copy.", most=most)
    )
