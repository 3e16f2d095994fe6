"""From a file to rows of matches or players.

`results.read_results` takes a file through these steps:

1. `formats/` turns the bytes into sheets, which are numbered rows of text cells.
2. `tables.py` searches the sheets for a header row. It offers each candidate to
   `shapes/detection.py`, which answers with a `Layout`: a shape, and the column of each field.
3. The rows below that header become a `Table`.
4. `unused_columns.py` and `score_conventions.py` check for what the headers may have hidden.
5. The shape's module in `shapes/` reads each match's sides and result, and `results.py` adds its
   date, note and other details.

A bad row becomes a `Problem`, and the other rows are still read. A file that has more than one
meaning raises `AmbiguousFileError`, and `suggestions.py` finds the options that would settle it.

In this package, a `column` or a `row` is an index from 0, and a `line` is a number in the file.
A `title` is one cell of the header as it is written, and a `key` is a title in normal form.
A `field` is what a column means, such as `date` or `player1`.
"""
