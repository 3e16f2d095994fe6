"""Tasks on the club's players."""

from ladder.club.api import Club
from ladder.messages import Command
from ladder.web.organise.tasks.fields import Field, menu
from ladder.web.organise.tasks.task import ON, Back, Prepared, Task, back_to

_NAME = Field("name", "Name", "player", required=True)
_START = [
    Field("rating", "Starting rating", "number", "For someone who is known to be strong or weak."),
    Field("games", "Matches played elsewhere", "whole", "They make a rating less provisional."),
]
_THEIR_PAGE = back_to("organise.member", name="name")


def _to_member(new: str, old: str) -> Back:
    return lambda values, _: ("organise.member", {"name": values.get(new) or values[old]})


def _named(club: Club, name: str) -> Prepared:
    return Prepared(club.player(name).row.player)


def _with_start(club: Club, name: str) -> Prepared:
    profile = club.player(name)
    return Prepared(f"{profile.row.player} has {profile.start}.")


def _with_tables(club: Club, name: str) -> Prepared:
    profile, league = club.player(name), club.about().league.name
    tables = [
        each.name
        for each in club.competition_names()
        if each.league == league and each.kind not in ("challenge", "knockout")
    ]
    earlier = {str(number): words for number, words in profile.adjustments.items()}
    only = ["to", "by", "points", "on", *["competition"] * bool(tables), *["void"] * bool(earlier)]
    return Prepared(
        profile.row.player, only=only, choices={"competition": menu(*tables), "void": earlier}
    )


TASKS = [
    Task(
        "add_players",
        command=Command("player add"),
        title="Add players",
        fields=[
            Field("names", "Names", "lines", "One on each line.", required=True),
            *(each._replace(is_folded=True) for each in _START),
        ],
        back=back_to("organise.members"),
        positional=["names"],
    ),
    Task(
        "rename_player",
        command=Command("player rename"),
        title="Rename",
        help="Their results and links stay theirs.",
        fields=[_NAME._replace(name="old"), Field("new", "New name", required=True)],
        back=_to_member("new", "old"),
        subject=["old"],
        prepare=_named,
    ),
    Task(
        "edit_player",
        command=Command("player edit"),
        title="Change how they started",
        help="Every match that they have played is rated again.",
        fields=[_NAME, *_START],
        back=_THEIR_PAGE,
        subject=["name"],
        prepare=_with_start,
    ),
    Task(
        "adjust_player",
        command=Command("player adjust"),
        title="Adjust a rating or points",
        help="Fill in one of these.",
        fields=[
            _NAME,
            Field("to", "Set the rating to", "number"),
            Field("by", "Move the rating by", "number", "With a minus sign to lower it."),
            Field("points", "Add points", "number", "-3 deducts three."),
            Field(
                "competition",
                "Add the points in",
                help="If not the league's own table.",
                option="in",
            ),
            Field("void", "Take back an adjustment", "whole"),
            ON,
        ],
        back=_THEIR_PAGE,
        subject=["name"],
        prepare=_with_tables,
    ),
    Task(
        "merge_players",
        command=Command("player merge"),
        title="Merge into another player",
        help="For one person who is on file twice. The other name stays, and gets all the results.",
        fields=[
            _NAME._replace(name="source"),
            Field("into", "The player who stays", "player", required=True),
        ],
        back=_to_member("into", "source"),
        subject=["source"],
        prepare=_named,
        is_careful=True,
    ),
    Task(
        "retire_player",
        command=Command("player retire"),
        title="Retire",
        help="They leave the table and every competition, and are signed out. Their results stay.",
        fields=[_NAME, ON],
        back=_THEIR_PAGE,
        subject=["name"],
        prepare=_named,
    ),
    Task(
        "reinstate_player",
        command=Command("player reinstate"),
        title="Bring back",
        help="They return to the table with the rating that they had.",
        fields=[_NAME],
        back=_THEIR_PAGE,
        subject=["name"],
        prepare=_named,
    ),
]
