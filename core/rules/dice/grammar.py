"""This module holds the notation's grammar, and plain words for text that does not fit it."""

from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.rules.dice.limits import MAX_NESTING, excerpt
from masume.core.rules.dice.line import DiceLine

if TYPE_CHECKING:
    from lark import Lark, ParseTree

# Every optional part is in [], so that each rule always has the same children, None where one is absent.
_GRAMMAR = r"""
start: sum [comparison]                                     -> total
     | pools [comparison]                                   -> count
     | D66                                                  -> d66
     | "C" sum                                              -> calculation
     | "AT" [modifier] ["@" atom] [goal] [edge] [bonus]     -> attack
     | "AR" [modifier] [goal] [edge] [bonus]                -> check
     | _TWO_HANDED atom "D" atom [modifier]                 -> two_handed

comparison: relation (sum | UNKNOWN)

?sum: product (sign product)*
?product: signed (times | divide)*
times: "*" signed
divide: "/" signed [rounding]
?signed: operand | sign+ operand -> signs
?operand: atom | dice
dice: atom "D" [sides] [REROLL] [EXPLODE] [selection]
    | "D" sides [REROLL] [EXPLODE] [selection]              -> die
?sides: atom | "%" -> percent
selection: SELECT [atom] | EXTREME
?atom: NUMBER -> number | "(" sum ")" -> brackets

pools: pool ("+" pool)*
pool: atom "B" atom

// Not a sum: the D of "AT+5D" is disadvantage.
modifier: (atom | offset) offset*
offset: sign+ atom
goal: (">=" | "=>") modifier
bonus: "B" ["[" sum "]"]

// Rules, not terminals: other rules use the same characters, and the lexer could not tell which is meant.
!?relation: ">=" | "=>" | "<=" | "=<" | "<>" | "!=" | "==" | "<" | ">" | "="
!?rounding: "F" | "U" | "C" | "R"
!?edge: "A" | "D"
!?sign: "+" | "-"

D66.2: /D66[ASDN]?$/
_TWO_HANDED.2: "2H"
SELECT.2: /[KD][HL]|K/
// Only straight after a die's sides: elsewhere R rounds, as in "1D6/2R>=3".
REROLL.2: /(?:(?<=D[0-9%])|(?<=D[0-9]{2})|(?<=D[0-9]{3}))RO?(?:[<>]=?|=)?[0-9]+/
// Not before a comparison, which other programs take for the faces that explode.
EXPLODE: /!(?![<>=])/
EXTREME: "MAX" | "MIN"
UNKNOWN: "?"
NUMBER: /[0-9]+/
"""


@cache
def _parser() -> "Lark":
    # Imported on first use, so that the program starts without paying for it.
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", maybe_placeholders=True)


def parse(line: DiceLine) -> "ParseTree":
    from lark import UnexpectedInput, UnexpectedToken

    roll = excerpt(line.typed)
    if max(accumulate((letter == "(") - (letter == ")") for letter in line.command)) > MAX_NESTING:
        message = _("“{roll}” has brackets more than {limit} deep.")
        raise Refusal(message.format(roll=roll, limit=MAX_NESTING), "bad-dice")
    try:
        return _parser().parse(line.command)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            message = _("“{roll}” ends too soon: a number or a closing bracket is missing.")
            raise Refusal(message.format(roll=roll), "bad-dice") from None
        index = line.places[error.pos_in_stream or 0]
        message = _("“{roll}” is not dice notation: “{found}” does not belong at character {place}.")
        raise Refusal(
            message.format(roll=roll, found=excerpt(line.typed[index]), place=index + 1), "bad-dice"
        ) from None
