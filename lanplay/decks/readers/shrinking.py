"""Shrinks an image file to a small picture of bare pixels, which leaves all its metadata behind.

This is the only code that runs an image decoder, and only on a file that this laptop's player
named. Import it late: Pillow is slow to load, and the offline bundle leaves it out.
"""

import contextlib
import io
import warnings

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from lanplay.decks.cards import MAX_PALETTE_COLOURS, Photo
from lanplay.decks.readers.collector import BadFile
from lanplay.decks.wire import MAX_COMPRESSED_BYTES, MAX_PHOTO_SIDE
from lanplay.i18n.sentences import tr

MAX_MEGAPIXELS = 120
# Pillow knows dozens of other formats, and starts another program for some of them.
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "GIF")
# Phones store a depth map or a brightness map as a further frame of a still JPEG or HEIC.
_FRAMES_MEAN_ANIMATION = ("PNG", "WEBP", "GIF")

register_heif_opener()


def shrink(data: bytes) -> Photo:
    try:
        # Pillow warns of odd metadata, and of sizes that are checked here.
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
            _check(image)
            picture = _small_picture(image)
    except BadFile:
        raise
    except Image.DecompressionBombError:
        raise _too_large() from None
    except UnidentifiedImageError:
        raise BadFile(
            tr(
                "this is not a JPEG, PNG, WebP or HEIC photo, or it is damaged."
                " Save it again as JPEG."
            )
        ) from None
    except Exception:  # On a damaged file, the decoders raise a dozen unrelated types.
        raise BadFile(tr("this photo is damaged or cut short. Copy or save it again.")) from None
    return _with_a_palette(picture)


def _with_a_palette(picture: Image.Image) -> Photo:
    """With as many colours as the limit on its bytes allows. Even noise fits with 32."""
    colours = MAX_PALETTE_COLOURS
    while True:
        reduced = picture.quantize(colours)
        palette = bytes(reduced.getpalette() or ())
        photo = Photo.from_indices(reduced.width, reduced.height, reduced.tobytes(), palette)
        if len(photo.pixels) <= MAX_COMPRESSED_BYTES:
            return photo
        colours //= 2


def _check(image: Image.Image) -> None:
    """Refuses what it can from the file's header, before any pixel is decoded."""
    if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
        raise _too_large()
    has_frames = getattr(image, "is_animated", False)
    if has_frames and image.format in _FRAMES_MEAN_ANIMATION:
        raise BadFile(tr("this picture is animated. Save one frame of it as JPEG or PNG."))


def _small_picture(image: Image.Image) -> Image.Image:
    # Lets a JPEG or HEIC be decoded at a fraction of its size, which is several times as fast.
    image.draft(None, (2 * MAX_PHOTO_SIDE, 2 * MAX_PHOTO_SIDE))
    ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile")
    image = _in_8_bit_colour(image)
    image.thumbnail((MAX_PHOTO_SIDE, MAX_PHOTO_SIDE), Image.Resampling.LANCZOS)
    picture = _on_white(image)
    if profile:
        _convert_to_srgb(picture, profile)
    return picture


def _in_8_bit_colour(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":
        # Converting alone would clip 16-bit grey to white.
        image = image.point(lambda level: level / 257)
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image.convert("RGB")


def _on_white(image: Image.Image) -> Image.Image:
    """Whatever lies hidden under transparent pixels must not show."""
    picture = Image.new("RGB", image.size, "white")
    picture.paste(image, mask=image.convert("RGBA"))
    return picture


def _convert_to_srgb(picture: Image.Image, profile: bytes) -> None:
    """An iPhone's wider colours would look dull otherwise. A profile that fails is ignored."""
    with contextlib.suppress(ImageCms.PyCMSError):
        srgb = ImageCms.createProfile("sRGB")
        ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, inPlace=True)


def _too_large() -> BadFile:
    return BadFile(
        tr("this photo has more than {most} megapixels. Save a smaller copy.", most=MAX_MEGAPIXELS)
    )
