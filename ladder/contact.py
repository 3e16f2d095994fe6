"""How a member is reached: checking a mail address and a number, and the choices about them.

No refusal here quotes what it refuses, because errors are logged and passed around.
"""

from functools import cache
from typing import Literal

from ladder.errors import LadderError
from ladder.text import name_key, normalise_width

Share = Literal["organisers", "opponents", "members"]
"""Who sees a member's address and number, besides the member. Each includes those before it."""
SHARE_WORDS: dict[Share, str] = {
    "organisers": "Only the organisers",
    "opponents": "Opponents",
    "members": "All members",
}

Topic = Literal["matches", "results", "reminders", "letters", "organising"]
TOPIC_WORDS: dict[Topic, str] = {
    "matches": "My fixtures and challenges, and times that are proposed",
    "results": "Results to confirm, and disputes",
    "reminders": "Reminders",
    "letters": "Messages from the organiser",
    "organising": "What needs an organiser",
}

_NOTHING = ("", "-", "none", "n/a")
_LONGEST = 300


def parse_email(text: str) -> str | None:
    """Return a mail address as it is stored, or None for an empty text or "none"."""
    if name_key(text) in _NOTHING:
        return None
    from email_validator import EmailNotValidError, validate_email

    typed = normalise_width(text[:_LONGEST]).strip().removeprefix("mailto:")
    try:
        # In a test environment, the library asks no name server.
        checked = validate_email(
            typed, allow_smtputf8=False, allow_display_name=True, test_environment=True
        )
    except EmailNotValidError:
        raise LadderError(
            "That is not a mail address. Give one, as in ann@example.org.", code="bad_address"
        ) from None
    return str(checked.ascii_email).lower()


def parse_phone(text: str, timezone: str) -> str | None:
    """Return a number in its international form, or None for an empty text or "none".

    A number without a country's code is of the country that has this time zone.
    """
    if name_key(text) in _NOTHING:
        return None
    import phonenumbers

    country = _countries().get(timezone)
    try:
        number = phonenumbers.parse(text[:_LONGEST], country)
        verdict = phonenumbers.is_possible_number_with_reason(number)
        if verdict == phonenumbers.ValidationResult.IS_POSSIBLE and not number.extension:
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.INTERNATIONAL)
    except phonenumbers.NumberParseException as error:
        if not country and error.error_type == error.INVALID_COUNTRY_CODE:
            raise LadderError(
                f"The club's time zone, {timezone}, does not say which country a number is in. "
                "Start it with + and the country's code, as in +44 7700 900123.",
                code="bad_number",
            ) from None
    raise LadderError(
        "That is not a phone number. Give one, with its area code and no extension.",
        code="bad_number",
    )


@cache
def _countries() -> dict[str, str]:
    """Read the country of each time zone."""
    from importlib import resources

    table = resources.files("tzdata.zoneinfo").joinpath("zone.tab").read_text("utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    return {zone: country for country, _, zone, *_ in rows}
