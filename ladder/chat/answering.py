"""From a command's text to its answer: who gives it, where, and whether it was done before."""

from ladder.chat.calls import Call
from ladder.chat.catalogue import find_command
from ladder.chat.commands.joining import HOW_TO_START
from ladder.chat.posts import Answer, Event, UnclearError, privately
from ladder.chat.wording import for_chat
from ladder.club.api import Club
from ladder.club.core.session import Visitor
from ladder.errors import LadderError, StorageError

LONGEST_COMMAND = 500


def answer_event(club: Club, event: Event) -> Answer:
    """Carry out what came from a chat. A `StorageError` is left for the caller, who may wait."""
    with club.database.kept_open():
        club = club.as_it_stands()
        if (league := club.chat_league(event.account, event.channel)) is None:
            return privately("This bot has not been set up for this channel.")
        visitor = club.chat_visitor(event.account)
        club = club.in_league(league).for_visitor(visitor).for_request(event.id, event.text)
        if receipt := club.earlier_receipt():
            return privately(f"That was done already. {receipt.summary}")
        club.catch_up()
        try:
            return _carry_out(club, visitor, event, event.text)
        except UnclearError as question:
            return Answer(question.post)
        except StorageError:
            raise
        except LadderError as error:
            return privately(for_chat(error.message))


def try_command(club: Club, player: str, text: str, *, dry_run: bool = False) -> Answer:
    """Carry out a command as a player. What a chat would refuse is raised."""
    visitor = club.as_it_stands().trial_visitor(player)
    if not dry_run:
        club.catch_up()
    with club.database.kept_open():
        return _carry_out(club.as_it_stands().for_visitor(visitor), visitor, None, text, dry_run)


def _carry_out(
    club: Club, visitor: Visitor | None, event: Event | None, text: str, dry_run: bool = False
) -> Answer:
    if len(text) > LONGEST_COMMAND:
        raise LadderError(
            f"A command can have up to {LONGEST_COMMAND} characters.", code="over_limit"
        )
    command, rest = find_command(text)
    is_open = command.who == "anyone" or (
        command.who == "reader" and club.about().readers == "anyone"
    )
    if not (visitor or is_open):
        raise UnclearError(
            "That is for members, and your account is not connected yet.", HOW_TO_START
        )
    return command.run(Call(club, visitor, event, command.verb, rest, command.usage, dry_run))
