"""From a file to rows of matches or players.

`results.read_results` takes a file through these steps:

1. `formats/` turns the bytes into sheets, which are numbered rows of text cells.
2. `header_rows.py` finds the header, if there is one. The rows below it become a `Grid`, and
   `profiles.py` says what each column of that holds.
3. Titles that the manual names give a `Layout`: a shape, and the column of each field.
4. Otherwise `readings/` proposes layouts from the profiles, and judges the matches of each.
5. The shape's module in `shapes/` reads each match's sides and result, and `match_lines.py` adds
   its date, note and other details.

A bad row becomes a `Problem`, and the other rows are still read. A step that meets more than one
meaning raises `OpenQuestionError`, and a person is shown the matches that each answer gives.

In this package, a `column` or a `row` is an index from 0, and a `line` is a number in the file.
A `title` is one cell of the header as it is written, and a `key` is a title in normal form.
A `field` is what a column means, such as `date` or `player1`.
"""
