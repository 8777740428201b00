import pytest

from lanplay.decks.readers.captions import caption_of

FROM_PROGRAMS = """
IMG_4821
IMG_4821 (1)
IMG_E4821
IMG_4821-edited
img4821
Copy of IMG_4821
IMG_4821 - Kopie
IMG-20240612-WA0003
IMG20240612101010
PXL_20240612_101010123.PORTRAIT
20240612_101010
2024-06-12 10.10.10
2024-06-12
DSC00017
DSC_0017
_DSC0017
_MG_0017
DSCF2019
P1010001
P6120042
GOPR0042
DJI_0042
100_0042
3F5A0042
WhatsApp Image 2024-06-12 at 10.10.10
WhatsApp Bild 2024-06-12 um 10.10.10_a1b2c3d4
WhatsApp Image
Imagen de WhatsApp 2024-06-12 a las 10.10.10
signal-2024-06-12-101010
photo_2024-06-12_10-10-10
Snapchat-12345678
FB_IMG_1718187010000
448123456_1234567890_123456_n
Screenshot 2024-06-12 at 10.10.10\u202fAM
Screenshot_20240612_101010_Maps
Screenshot from 2024-06-12
Screenshot (12)
Screen Shot 2024-06-12 at 1.10.10 PM
Bildschirmfoto 2024-06-12 um 10.10.10
Capture d\u2019e\u0301cran 2024-06-12 à 10.10.10
Capture d'écran (3)
Skärmbild 2024-06-12 101010
Снимок экрана 2024-06-12 в 10.10.10
Photo on 6-2-24 at 1.10 PM
Photo Jun 12 2024, 10 10 10
3f2b8c1e-9a4d-4e7b-b6c2-1d5e8f0a7c34
ABCDEFAB-CDEF-4ABC-ADEF-ABCDEFABCDEF
d41d8cd98f00b204e9800998ecf8427e
GPx3kQ9WcAA7b2z
Photo Jun 12, 9 41 12 AM
Scan 12 Jun 2024
Foto 12. März 2024
12 June 2024
Screenshot_Maps
Снимок экрана (12)
スクリーンショット (3)
tempImageAb12Cd
p1010023
sam_0012
FullSizeRender
image (3)
Untitled
17
___
""".strip().splitlines()

FROM_PEOPLE = [
    "Our cat",
    "Wedding 2019",
    "XMAS2019",
    "Sam",
    "Sam 2019",
    "Burst pipe",
    "Photo of Ada, 1999",
    "Ada's 40th",
    "Ada1985",
    "R2D2",
    "April",
    "Bond 007",
    "Rome in May 2019",
    "Room 101",
    "Me at 5.30",
    "Picnic",
    "Signal box",
    "Smörgåsbord",
    "富士山",
    "🎉",
]


@pytest.mark.parametrize("name", FROM_PROGRAMS, ids=ascii)
def test_a_programs_name_for_a_file_is_no_caption(name):
    assert caption_of(name) == ""


@pytest.mark.parametrize("name", FROM_PEOPLE, ids=ascii)
def test_a_persons_name_for_a_file_is_its_caption(name):
    assert caption_of(name) == name


@pytest.mark.parametrize(
    "name",
    ["2024-06-12 The_pier", "20240612_The pier", "The pier (12.06.2024)", "The pier - 6-12-24"],
)
def test_a_date_beside_a_caption_stays_behind(name):
    assert caption_of(name) == "The pier"
