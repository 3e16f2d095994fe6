"""One command as it is carried out: who gives it, the club as they see it, and whom it names."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ladder.chat.phrases import MENTION, Phrase, Reader, in_quotes, without_quotes
from ladder.chat.posts import SLASH, Button, Event, UnclearError
from ladder.club.api import Club
from ladder.club.core.session import Visitor
from ladder.club.core.view import League
from ladder.errors import NotAllowedError
from ladder.text import listed, name_key, quoted

MOST_CHOICES = 5


@dataclass
class Call:
    club: Club
    """Turned to the channel's league, and limited to what the sender may see and do."""
    visitor: Visitor | None
    event: Event | None
    """None for a command that is tried in a terminal."""
    verb: str
    rest: str
    example: str
    """How this command is used."""
    dry_run: bool = False
    _found: dict[str, str | None] = field(default_factory=dict)

    @property
    def player(self) -> str:
        """The name of the sender, who must be a player."""
        if not (self.visitor and self.visitor.id):
            raise NotAllowedError("This is for a member who plays.", code="not_applicable")
        return self.visitor.name

    @cached_property
    def league(self) -> League:
        return self.club.about().league

    @property
    def is_public_button(self) -> bool:
        return self.event is not None and self.event.button_in == "public"

    def users(self, players: Sequence[str], *, organisers: bool = False) -> list[str]:
        """Return the ids by which to mention these players, and any organisers, but the sender."""
        if self.event is None:
            return []
        users = self.club.chat_users(self.event.account, players, organisers=organisers)
        return [user for user in users if user != self.event.account.user]

    def phrase(self, *allowed: str) -> Phrase:
        """Return the one reading of the command, or ask. One that allows `with` has two sides."""
        reader = Reader(self.rest, self._find, allowed)
        readings = reader.readings()
        if not readings:
            raise self._not_understood(*reader.obstacle())
        fitting = [phrase for phrase in readings if phrase.has_even_sides or "with" not in allowed]
        if not fitting:
            raise UnclearError(
                "The two sides must be of one size. Name your opponents, and then any partner, as "
                f"in {SLASH} {self.verb} @Cy @Di with @Bo",
                "Uneven sides, and more than two, need a phone or the organiser.",
            )
        if fitting[1:]:
            buttons = [self.button(phrase.label(), phrase) for phrase in fitting[:MOST_CHOICES]]
            raise UnclearError(
                "That can be read in more than one way. Which is it?", buttons=buttons
            )
        return fitting[0]

    def button(self, label: str, phrase: Phrase) -> Button:
        """Return a button that gives this command again, with another phrase."""
        return Button(label, f"{self.verb} {phrase.text()}")

    def _find(self, typed: str) -> str | None:
        if typed not in self._found:
            self._found[typed] = self._player_called(typed)
        return self._found[typed]

    def _player_called(self, typed: str) -> str | None:
        if mention := MENTION.fullmatch(typed):
            other = self.event and self.club.chat_visitor(self.event.account.of_user(mention[1]))
            return other.name if other and other.id else None
        spellings = dict.fromkeys([typed, without_quotes(typed), typed.removeprefix("@")])
        for spelling in spellings:
            # A former name is for the organiser to know.
            if (name := self.club.present_name(spelling)) and name_key(name) == name_key(spelling):
                return name
        return self.player if typed.casefold() == "me" else None

    def _not_understood(self, before: str, words: str, after: str) -> UnclearError:
        usage = f"Write it as in {SLASH} {self.example}"
        if not words:
            return UnclearError("A name is missing.", usage)
        if name := self._find(words):
            return UnclearError(f"{name} is named twice, or in the wrong place.", usage)
        if MENTION.match(words):
            return UnclearError(
                "Someone whom you mentioned is not connected to a player yet.",
                f"Type the name that they play under. If they are new, they can type {SLASH} join",
            )
        typed = without_quotes(words).removeprefix("@")
        found = self.club.find_players(typed) if any(map(str.isalpha, typed)) else []
        near = [row.player for row in found if not row.is_retired][:MOST_CHOICES]
        if not near:
            return UnclearError(
                f"No player is called {quoted(typed)}, and it fits nothing else.", usage
            )
        return UnclearError(
            f"No player is called {quoted(typed)}. Did you mean {listed(near, 'or')}?",
            buttons=[
                Button(name, f"{self.verb} {before}{in_quotes(name)}{after}") for name in near
            ],
        )
