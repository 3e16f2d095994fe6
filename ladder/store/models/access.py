"""Sign-in, which is neither fact nor derived, and is not undone."""

from sqlalchemy import Column, ForeignKey, Named, Table, Text, TypedColumns

from ladder.store.models.base import metadata


class _SiteColumns(TypedColumns):
    """The address that links use."""

    address: Named[str] = Column(Text, primary_key=True)


Site = Table("site", metadata, _SiteColumns)


class _LinkColumns(TypedColumns):
    token_hash: Named[str] = Column(Text, primary_key=True)
    player_id: Named[int | None] = Column(ForeignKey("players.id", ondelete="CASCADE"))
    organiser: Named[bool]
    organiser_name: Named[str | None] = Column(Text)
    """Its holder, if that is an organiser who does not play."""
    replaces: Named[str | None] = Column(Text)
    """The hash of a link that works until this one is first used."""


Link = Table("links", metadata, _LinkColumns)
