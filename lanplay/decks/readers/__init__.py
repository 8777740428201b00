"""From people's files, photos and typed lines to cards.

`files.read_deck` and `typed.typed_card` are the two ways in. A file goes through these steps:

1. `paths` finds the file that the player meant, and reads its bytes.
2. `files` tells its format.
3. A library parses that format into `rows`: in `workbook` for a spreadsheet, and after `decoding`
   in `json_cards`, or in `markdown` and `delimited`, for text.
4. `table` sets the header and the rows of cards apart from titles and other layout.
5. `columns` picks the columns that hold the cards, by their names and their `contents`.
6. `lists` takes the bullets and numbers off a column of texts.
7. `collector` checks each card, and keeps a note of all that any step changed or left out.

A photo has no rows, so `photos` takes it from step 2 straight to step 7.

No rule reads every file. So a step that has to guess puts its guess to the `decider`, which lets
the file's owner overrule it.

All input is untrusted, and any step may refuse it with a `BadFile`. Import this package late, since
its libraries are slow to load.
"""
