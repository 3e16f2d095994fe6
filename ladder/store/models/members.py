"""What a club knows of its members, besides their results."""

from sqlalchemy import JSON, BigInteger, ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column

from ladder.contact import Share, Topic
from ladder.store.models.base import Base, Numbered, id_column


class Contact(Base):
    """The details that the organisers have given for a member."""

    __tablename__ = "contacts"

    player_id: Mapped[int] = id_column(ForeignKey("players.id"))
    email: Mapped[str | None]
    phone: Mapped[str | None]
    share: Mapped[Share | None]
    fields: Mapped[dict[str, str] | None] = mapped_column(JSON(none_as_null=True))
    """The club's own, by their names."""


class Account(Base):
    """What is a member's own to decide. It is outside the journal, so no undo overrules them."""

    __tablename__ = "accounts"

    player_id: Mapped[int] = id_column(ForeignKey("players.id", ondelete="CASCADE"))
    secret: Mapped[str | None]
    """It signs their calendar's address and their links to stop mail. Only the invited have one."""
    email: Mapped[str | None]
    phone: Mapped[str | None]
    share: Mapped[Share | None]
    """Each of the three stands before that of `Contact`. An empty text says that they have none."""
    new_email: Mapped[str | None]
    """An address that is still to be confirmed."""
    muted: Mapped[list[Topic] | None] = mapped_column(JSON(none_as_null=True))
    is_revoked: Mapped[bool] = mapped_column(server_default=false())
    """Whether their link was revoked by name. Inviting everyone then leaves them out."""


class Absence(Base):
    """How long a member has said that they are away."""

    __tablename__ = "absences"

    player_id: Mapped[int] = id_column(ForeignKey("players.id"))
    until: Mapped[int] = mapped_column(BigInteger)


class Proposal(Numbered):
    """Times that one side has offered for a fixture or a challenge. All times are moments."""

    __tablename__ = "proposals"

    competition_id: Mapped[int] = mapped_column(
        ForeignKey("competitions.id", ondelete="CASCADE"), index=True
    )
    fixture_id: Mapped[int | None] = mapped_column(
        ForeignKey("fixtures.id", ondelete="CASCADE"), index=True
    )
    challenge_id: Mapped[int | None] = mapped_column(
        ForeignKey("challenges.id", ondelete="CASCADE"), index=True
    )
    players: Mapped[list[int]] = mapped_column(JSON)
    """Those of both sides. It lapses if its fixture is given to others."""
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    made: Mapped[int] = mapped_column(BigInteger)
    times: Mapped[list[int]] = mapped_column(JSON)
    last_time: Mapped[int] = mapped_column(BigInteger, index=True)
    agreed: Mapped[int | None] = mapped_column(BigInteger)
    agreed_by_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"))
    given_day: Mapped[int | None] = mapped_column(BigInteger)
    """The day that the draw or the organiser had given the fixture, which stays its deadline."""


class ForgottenName(Base):
    """The hash of a name that was erased, by which a sheet's old rows still find their player."""

    __tablename__ = "forgotten_names"

    name_hash: Mapped[str] = mapped_column(primary_key=True)
    player_id: Mapped[int] = id_column(ForeignKey("players.id", ondelete="CASCADE"))
    since: Mapped[int] = mapped_column(BigInteger)
