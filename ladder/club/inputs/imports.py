"""The inputs of an import. See also `FileOptions`."""

from collections.abc import Collection, Mapping
from typing import Annotated

from typing_extensions import TypedDict

from ladder.club.imports.options import Duplicates, FileOptions
from ladder.club.inputs.players import GivenShare
from ladder.files.rows import HomeChoice, Progress, RowOrder
from ladder.inputs import ActionOptions, Described, Labelled, When

AddLookalikes = Annotated[
    bool,
    Described("Add new players even if they look like known ones."),
    Labelled("Look-alike names are new players"),
]
HomeOfFile = Annotated[
    HomeChoice | None,
    Described("Who was at home or had White, if the file does not say.", aliases=("white",)),
    Labelled(
        "Who was at home, or had White", choices={"first": "The first side", "none": "Neither side"}
    ),
]


class SheetOptions(TypedDict, total=False):
    """Which sheet a file is a version of, and whether to follow its changes."""

    sync: Annotated[
        bool,
        Described("Edit and void matches to follow rows that changed or went."),
        Labelled("Follow the sheet", "Correct and void matches as their rows changed."),
    ]
    keep: Annotated[
        bool,
        Described("Leave those matches as they are, and add only new rows."),
        Labelled("Keep the club's matches", "Add only the new rows."),
    ]
    rolling: Annotated[
        bool | None,
        Described("It holds only recent results: a missing row voids nothing.", has_negative=True),
        Labelled(
            "It holds only recent results", "A missing row voids nothing. This is remembered."
        ),
    ]
    force: Annotated[
        bool,
        Described("Follow the sheet even if that voids most of its matches."),
        Labelled("Void them all the same", "Even if that is most of the sheet's matches."),
    ]
    source: Annotated[
        str | None,
        Described("Which sheet this is, where its file's name does not say.", "NAME"),
        Labelled("Name of the sheet", "Which sheet this is, if its file's name misleads."),
    ]


class RowOptions(TypedDict, total=False):
    """How a file's rows become matches."""

    duplicates: Annotated[
        Duplicates | None,
        Described("What to do with rows that look known."),
        Labelled(
            "Rows that look known",
            choices={"skip": "They are the same matches", "add": "Every row is new"},
        ),
    ]
    skip_bad: Annotated[
        bool,
        Described("Leave bad rows out, and take the rest."),
        Labelled("Leave out the bad rows", "A later import takes the mended ones."),
    ]
    on: Annotated[
        When | None,
        Described("The day of a file that has no dates.", "DAY"),
        Labelled("Day of the matches", "For a file without dates. Today, if left empty."),
    ]
    order: Annotated[
        RowOrder | None,
        Described("Which match the file has first."),
        Labelled(
            "Order of rows",
            choices={"oldest": "The oldest match is first", "newest": "The newest match is first"},
        ),
    ]
    home: HomeOfFile
    me: Annotated[
        str | None,
        Described("Whose diary the file is, if it names only their opponents.", "NAME"),
        Labelled("Whose diary it is", "For a file that names only opponents and partners."),
    ]
    ratings: Annotated[
        bool,
        Described("Start newcomers at the ratings that the file gives them."),
        Labelled("Use the file's ratings", "Newcomers start at them."),
    ]
    add: AddLookalikes
    competition: Annotated[
        str | None,
        Described("The competition of the file's results and fixtures.", "NAME", "in"),
        Labelled("Competition"),
    ]
    create: Annotated[
        bool,
        Described("Start that competition: a Swiss from TRF, or else a round robin."),
        Labelled("Create", "Start the competition from the file."),
    ]
    friendly: Annotated[
        bool,
        Described("The new matches fill no challenge or fixture."),
        Labelled("These are friendlies", "They fill no challenge or fixture."),
    ]


class ResultsImport(FileOptions, SheetOptions, RowOptions, ActionOptions, total=False):
    new: Annotated[
        Collection[int], Labelled("New lines", "Lines that are new, though they look like others.")
    ]
    statuses: Annotated[
        Mapping[str, str],
        Labelled("Statuses", "What each word in a column of statuses means."),
    ]
    progress: Progress | None


class ListOptions(TypedDict, total=False):
    """How a list's rows become members."""

    add: AddLookalikes
    share: GivenShare
    fields: Annotated[
        list[str] | None,
        Described("Keep this column too, as the club's own field. Repeatable.", "HEADER", "field"),
        Labelled("Other columns to keep", "Their headers, one on each line, as in Box."),
    ]


class PlayersImport(FileOptions, ListOptions, ActionOptions, total=False):
    """All that importing a list of players takes."""
