"""`python -m tools.catalogues [CODE…]` updates and compiles languages, and starts a new one."""

import sys

from lanplay.i18n.language import codes
from tools.catalogues import files


def main(wanted: list[str]) -> int:
    found: list[str] = []
    for domain, template in files.templates().items():
        for code in wanted or codes()[1:]:
            catalogue = files.following(template, files.read(code, domain))
            files.write(code, domain, catalogue)
            found += (f"{code}/{domain}.po, {fault}" for fault in files.faults(catalogue, template))
    print(*found, f"{len(found)} left to mend", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
