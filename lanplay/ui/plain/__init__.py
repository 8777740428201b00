"""Plain mode: lines that only append, for screen readers and simple terminals.

    face            joins all of these to the session

    narrator        chooses what to say when the view changes
    lines           words its longer sentences
    writer          writes them, and erases a secret
    printer         prints without holding up the game

    keyboard        reads lines, and hides them while they may be picks
    inbox           queues them, and gathers a paste
    taking_turns    deals with those that pass a shared keyboard
    words           has each command's word, in each language
    commands        says what a line means, with `lobby_commands` and `game_commands`
    replies         has what a line can lead to
    help            lists the commands

Only `cli` imports this package.
"""
