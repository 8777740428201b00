import pytest

from lanplay.i18n.sentences import listed, tr
from tests.i18n.pseudo import speaking


@pytest.mark.parametrize(
    ("last", "both", "either"),
    [
        ("Inés", "e", "o"),
        ("ÍÑIGO", "e", "o"),
        ("I\N{COMBINING ACUTE ACCENT}ñigo", "e", "o"),
        ("Hilda", "e", "o"),
        ("Yvonne", "e", "o"),
        ("«Isa»", "e", "o"),
        ("Hielo", "y", "o"),
        ("Hiena", "y", "o"),
        ("Yolanda", "y", "o"),
        ("Hugo", "y", "o"),
        ("Óscar", "y", "u"),
        ("orangino", "y", "u"),
        ("Horacio", "y", "u"),
        ("80", "y", "u"),
        ("11", "y", "u"),
        ("11.000", "y", "u"),
        ("110", "y", "o"),
    ],
)
def test_a_spanish_conjunction_suits_the_sound_that_follows(last, both, either):
    with speaking("es"):
        assert listed(["Ana", last]) == f"Ana {both} {last}"
        assert listed(["Ana", "Bo", last], "or") == f"Ana, Bo {either} {last}"
        assert tr("{one} or {other}", one="Ana", other=last) == f"Ana {either} {last}"


def test_what_people_wrote_stays_as_it_is():
    with speaking("es"):
        assert listed(["Bo y Inés"]) == "Bo y Inés"
        assert listed(["Bo y Inés", "Inés"]) == "Bo y Inés e Inés"
        assert tr("{one} or {other}", one="Bo o Olga", other="Cy") == "Bo o Olga o Cy"


def test_no_other_language_changes():
    with speaking("fr"):
        assert listed(["Ana", "Inès"]) == "Ana et Inès"
        assert tr("Il y {verb}", verb="ira") == "Il y ira"
