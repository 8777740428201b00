"""Babel reads tokens, and can overlook a call, such as one inside an f-string."""

import ast

import pytest

from tools.catalogues import extraction


def written_templates():
    for path in extraction.SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in extraction.KEYWORDS:
                first, *others = map(ast.literal_eval, node.args[:2])
                yield (others[0], first) if node.func.id == "tr_as" else (first, None)


@pytest.mark.slow
def test_every_template_in_the_source_reaches_the_translators():
    extracted, written = extraction.messages(), list(written_templates())
    assert written
    assert [template for template in written if extracted.get(*template) is None] == []
