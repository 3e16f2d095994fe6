"""Tasks on the club's players, their sign-in links, and its organisers."""

from functools import partial

from ladder.club.api import Club
from ladder.errors import NotFoundError
from ladder.files.official_details import OfficialDetails
from ladder.messages import Command
from ladder.web.context import visit
from ladder.web.organise.tasks.fields import REASON, menu
from ladder.web.organise.tasks.task import Back, Destination, Prepared, Task, Values, back_to

_THEIR_PAGE = back_to("organise.member", name="name")
_LINKS = back_to("links.index")
_POSTER = back_to("members.poster")


def _to_member(new: str, old: str) -> Back:
    return lambda values, _: ("organise.member", {"name": values.get(new) or values[old]})


def _named(club: Club, name: str) -> Prepared:
    return Prepared(club.player(name).row.player)


def _with_start(club: Club, name: str) -> Prepared:
    profile = club.player(name)
    member = club.member(name)
    now = {"venue": profile.venue, **profile.official._asdict()}
    now |= {"email": member.email, "phone": member.phone, "share": member.share}
    remarks = [f"They have {profile.start}.", *map("=".join, member.fields.items())]
    current = {field: str(value or "") for field, value in now.items()}
    return Prepared(profile.row.player, current, remarks=remarks)


def _newcomer(club: Club, newcomer_id: int) -> Prepared:
    for row in club.newcomers():
        if row.newcomer == newcomer_id:
            return Prepared(row.name)
    raise NotFoundError("That newcomer no longer waits.")


def _readers(club: Club) -> Prepared:
    names = [competition.name for competition in visit().competitions.open]
    return Prepared(
        only=None if names else ["subject", "text"], choices={"competition": menu(*names)}
    )


def _with_tables(club: Club, name: str) -> Prepared:
    profile, league = club.player(name), club.about().league.name
    tables = [
        competition.name
        for competition in club.competition_names()
        if competition.league == league
        and competition.format.has_points
        and not competition.is_closed
    ]
    earlier = {str(number): words for number, words in profile.adjustments.items()}
    only = ["to", "by", "points", "on", *["void"] * bool(earlier)]
    only += ["competition", "league_table"] * bool(tables)
    return Prepared(
        profile.row.player, only=only, choices={"competition": menu(*tables), "void": earlier}
    )


_player_task = partial(Task, subject=["name"], back=_THEIR_PAGE)


def _to_the_new_links(_: Values, issued: object) -> Destination:
    return "links.new" if issued else "links.index", {}


TASKS = [
    Task(
        Club.add_players,
        command=Command("player add"),
        title="Add players",
        back=back_to("organise.members"),
        required=["names"],
        folded=["share", "fields", "rating", "games", *OfficialDetails._fields],
    ),
    Task(
        Club.rename_player,
        command=Command("player rename"),
        title="Rename",
        help="Their results and links stay theirs.",
        back=_to_member("new", "old"),
        subject=["old"],
        prepare=_named,
    ),
    _player_task(
        Club.edit_player,
        command=Command("player edit"),
        title="Change their details, or how they started",
        folded=OfficialDetails._fields,
        help="With another start, every match that they have played is rated again.",
        prepare=_with_start,
    ),
    _player_task(
        Club.adjust_player,
        command=Command("player adjust"),
        title="Adjust a rating or points",
        help="Fill in one of these.",
        prepare=_with_tables,
        reason=REASON._replace(help="For the audit, and under a competition's table."),
    ),
    Task(
        Club.merge_players,
        command=Command("player merge"),
        title="Merge into another player",
        help="For one person who is on file twice. The other name stays, and gets all the results.",
        back=_to_member("into", "source"),
        subject=["source"],
        prepare=_named,
        is_careful=True,
    ),
    _player_task(
        Club.retire_player,
        command=Command("player retire"),
        title="Retire",
        help="They leave the table and every competition, and are signed out. Their results stay.",
        prepare=_named,
    ),
    _player_task(
        Club.reinstate_player,
        command=Command("player reinstate"),
        title="Bring back",
        help="They return to the table with the rating that they had.",
        prepare=_named,
    ),
    Task(
        Club.forget_player,
        command=Command("player forget"),
        title="Forget",
        help="Their names and details are erased for good, even from the audit. Their results "
        "stay, under a name such as Former member 17.",
        back=lambda values, done: (
            _THEIR_PAGE(values, None) if not done else ("organise.members", {})
        ),
        subject=["name"],
        prepare=_named,
        required=["yes"],
        last_button="Forget them for good",
        is_careful=True,
    ),
    Task(
        Club.invite_newcomers,
        command=Command("player invite"),
        title="Make an invitation",
        back=_POSTER,
    ),
    Task(
        Club.revoke_invitation,
        command=Command("player invite --revoke"),
        title="Revoke the invitation",
        help="Its link and its posters stop working. Those who wait can still be let in.",
        back=_POSTER,
    ),
    Task(
        Club.admit_newcomer,
        command=Command("player admit"),
        title="Let them in",
        back=back_to("organise.index"),
        subject=["newcomer_id"],
        prepare=_newcomer,
    ),
    Task(
        Club.decline_newcomer,
        command=Command("player decline"),
        title="Turn them down",
        help="Nothing of them is kept, and they are not told.",
        back=back_to("organise.index"),
        subject=["newcomer_id"],
        prepare=_newcomer,
    ),
    Task(
        Club.set_mail_sender,
        command=Command("notify mail"),
        title="Set up mail",
        back=back_to("organise.notifications"),
        page="members.sender",
    ),
    Task(
        Club.mail_invitations,
        command=Command("player link NAME --mail"),
        title="Mail links",
        help="Each gets a personal link, and from then on their own news. Nobody is signed out.",
        back=_LINKS,
        is_careful=True,
    ),
    Task(
        Club.write_to_members,
        command=Command("notify write"),
        title="Write to members",
        help="Each gets their own copy. You see next to whom it goes.",
        back=back_to("organise.notifications"),
        prepare=_readers,
        last_button="Send",
        is_careful=True,
    ),
    Task(
        Club.issue_links,
        command=Command("player link"),
        title="Give a new link",
        help="One person's earlier links stop working. Links for everyone sign nobody out.",
        back=_to_the_new_links,
    ),
    Task(
        Club.revoke_links,
        command=Command("player link NAME --revoke"),
        title="Revoke links",
        help="They are signed out everywhere, and lose any role. You stay signed in.",
        back=_LINKS,
        is_careful=True,
    ),
    Task(
        Club.add_organiser,
        command=Command("player link NAME --not-playing"),
        title="Give a link to an organiser who does not play",
        help="They can change everything, and appear in no table. Any link that they had stops.",
        back=_to_the_new_links,
    ),
    Task(
        Club.remove_organiser,
        command=Command("player link NAME --not-playing --revoke"),
        title="Remove an organiser",
        help="They are signed out everywhere. What they entered stays.",
        back=_LINKS,
        subject=["name"],
        prepare=lambda _, name: Prepared(name),
    ),
]
