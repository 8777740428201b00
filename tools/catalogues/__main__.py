"""`python -m tools.catalogues [CODE…]` updates and compiles languages, and starts a new one."""

import sys

from lanplay.i18n.language import ENGLISH, codes
from tools.catalogues import files


def main(wanted: list[str]) -> int:
    languages = wanted or [code for code in codes() if code != ENGLISH]
    faults = 0
    for domain, template in files.templates().items():
        for code in languages:
            catalogue = files.following(template, files.read(code, domain))
            files.write(code, domain, catalogue)
            for game in sorted(files.games_in_english(catalogue, template)):
                print(f"{code}/{domain}.po, not translated yet, so it plays in English: {game}")
            for fault in files.faults(catalogue, template):
                print(f"{code}/{domain}.po, {fault}")
                faults += 1
    print(f"{faults} left to mend")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
