"""Numbers, yes-or-no cells and phrases, as people write them."""

import re
import unicodedata

from ladder.errors import LadderError
from ladder.text import normalise_width, number, quoted

_YES = {"1", "1.0", "true", "yes", "y", "t", "x", "✓", "wahr", "ja", "vrai", "oui"}
_YES |= {"si", "sí", "sì", "sim", "verdadero", "vero", "waar", "verdadeiro"}
_NO = {"", "0", "0.0", "false", "no", "n", "f", "-", "falsch", "nein", "faux", "non"}
_NO |= {"nee", "não", "nao", "falso", "onwaar"}
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,][0-9]+)?[eE][+-][0-9]{2}")
_GROUPED_DIGITS = re.compile(
    r"[+-]?[0-9]{1,3}(?P<mark>[,. '’])[0-9]{3}(?:(?P=mark)[0-9]{3})*(?:(?!(?P=mark))[.,][0-9]+)?"
)


def fold_text(text: str) -> str:
    """Return text without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def snake_case(text: str) -> str:
    """Return a cell's words as the vocabulary spells them: "Not played!" is "not_played"."""
    return "_".join(re.findall(r"[^\W_]+", fold_text(text)))


def flag_or_none(text: str) -> bool | None:
    """Read yes or no, or return None for anything else."""
    return text.casefold() in _YES or (False if text.casefold() in _NO else None)


def parse_flag(text: str) -> bool:
    """Read yes or no. An empty cell is no."""
    if (flag := flag_or_none(text)) is None:
        raise LadderError(f"{quoted(text)} is neither yes nor no.", code="invalid_choice")
    return flag


def parse_number(text: str, may_be_thousands: bool = False) -> float:
    """Read a number with a decimal point or comma."""
    plain = normalise_width(text).removeprefix("'").replace("−", "-")
    if may_be_thousands and re.fullmatch(r"[+-]?[1-9][0-9]?[.,][0-9]{3}", plain):
        raise LadderError(
            f"The mark in {quoted(text)} could be for thousands or for decimals. "
            "Write the number without it, or with another number of decimals.",
            code="bad_number",
        )
    is_decimal = re.fullmatch(r"[+-]?[0-9]+[.,][0-9]+", plain)
    if not is_decimal and (grouped := _GROUPED_DIGITS.fullmatch(plain)):
        plain = plain.replace(grouped["mark"], "")
    if not re.fullmatch(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]{1,2})?", plain):
        raise LadderError(f"{quoted(text)} is not a number.", code="bad_number")
    return float(plain.replace(",", "."))


def without_exponents(cells: list[str]) -> list[str]:
    """Write out the numbers that a spreadsheet saved in scientific form: 2.5E+00 is 2.5."""
    plain = {cell: number(parse_number(cell)) for cell in set(cells) if _SCIENTIFIC.fullmatch(cell)}
    return [plain.get(cell, cell) for cell in cells] if plain else cells
