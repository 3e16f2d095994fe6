"""The inputs of the actions on labels."""

from typing import Annotated

from ladder.inputs import ActionOptions, Described, Labelled, argument

LabelName = Annotated[str, argument("The label.", "LABEL"), Labelled("Label")]
NewLabelName = Annotated[str, argument("Its new name.", "NEW"), Labelled("New name")]
KeptLabel = Annotated[str, argument("The label that gets its matches.", "INTO"), Labelled("Into")]


class LabelSettings(ActionOptions, total=False):
    lowest_wins: Annotated[
        bool, Described("The lowest score wins, as in golf."), Labelled("The lowest score wins")
    ]
    highest_wins: Annotated[
        bool, Described("The highest score wins."), Labelled("The highest score wins")
    ]
