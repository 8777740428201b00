"""Party games for laptops on one Wi-Fi. The public interface is the command line.

Each package may import only those below it, and import-linter holds them to that:

    cli       arguments, launching, and the commands that aren't a game
    ui        the faces, which show a View and post Commands
    session   what one laptop does during an evening
    record    what a game came to, worked out from its waves
    games     the rules
    decks     cards, and the readers of people's files
    net       finding other laptops, and links to them
    storage   the data folder
    i18n      languages, and the one place where facts become sentences

Under them all lie `errors`, `text`, `scratch`, and the package `lanplay_protocol`, in `protocol/`.
docs/architecture.md has the whole picture. To see the layers work together, follow one card from
the key press to the reveal: `session/table_cards/__init__.py` lists its stops.
"""

__version__ = "0.1.0"
