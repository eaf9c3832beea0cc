"""This module reads features that are exactly as Masume saves them, which a large map has by the thousand.

It takes a quarter of the time of `FeaturePart`, which reads any others and words what is wrong with them.
"""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import (
    ConfigDict,
    FailFast,
    Field,
    StrictBool,
    StrictStr,
    TypeAdapter,
    ValidationError,
    with_config,
)

from masume.core.formats.native.feature_parts import LinkPart, PropRulePart, read_rule, usual_size
from masume.core.formats.native.items import from_part
from masume.core.formats.part import MAX_ANGLE, MAX_INTEGER
from masume.core.model.features import MAX_PROP_SIDE, Feature, FeatureKind, Pose, rule_on_squares
from masume.core.model.grid import MAX_SIDE
from masume.core.model.prop_catalogue import CATALOGUE
from masume.core.model.prop_rules import NO_RULE, PropRule
from masume.core.progress import report

_Integer = Annotated[int, Field(ge=-MAX_INTEGER, le=MAX_INTEGER, strict=True)]
_Side = Annotated[int, Field(ge=1, le=MAX_SIDE, strict=True)]
_Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=2 * MAX_SIDE, strict=True)]
_Extent = Annotated[float, Field(gt=0, le=MAX_PROP_SIDE, strict=True)]


@with_config(ConfigDict(extra="forbid"))
@dataclass
class _SavedFeature:
    id: Annotated[StrictStr, Field(min_length=1)]
    kind: FeatureKind
    at: tuple[_Integer, _Integer] | None = None
    text: StrictStr = ""
    prop: StrictStr | None = None
    size: tuple[_Side, _Side] | None = None
    turn: Annotated[int, Field(ge=0, le=3, strict=True)] = 0
    secret: StrictBool = False
    link: dict[str, Any] | None = None
    centre: tuple[_Coordinate, _Coordinate] | None = None
    extent: tuple[_Extent, _Extent] | None = None
    angle: Annotated[float, Field(ge=-MAX_ANGLE, le=MAX_ANGLE, strict=True)] = 0
    mirrored: StrictBool = False
    variant: _Integer = 0
    rule: dict[str, Any] | None = None
    picture: StrictStr = ""
    text_size: Annotated[float, Field(ge=0, le=MAX_PROP_SIDE, strict=True)] = 0
    furnished: StrictBool = False

    def is_as_saved(self) -> bool:
        """Says whether it lies either on whole squares or freely, and leaves nothing to be worked out."""
        if self.prop is not None and self.prop not in CATALOGUE:
            return False
        if self.link and not self.link.keys() <= LinkPart.model_fields.keys():
            return False
        if self.at:
            return not (self.centre or self.extent or self.angle or self.mirrored)
        return bool(self.centre and self.extent and not self.turn and not (self.prop and self.rule is None))


@cache
def _adapter() -> TypeAdapter[list[_SavedFeature]]:
    return TypeAdapter(Annotated[list[_SavedFeature], FailFast()])


def features_as_saved(listed: list[Any]) -> dict[str, Feature]:
    """Returns the features by id, or none at all if any of them is in another form or shares its id."""
    rules: dict[str, PropRule] = {}
    try:
        saved = _adapter().validate_python(listed)
        if not all(each.is_as_saved() for each in saved):
            return {}
        report()
        features = {each.id: _feature(each, _rule(each, rules)) for each in saved}
    except ValidationError:
        return {}
    return features if len(features) == len(saved) else {}


def _rule(saved: _SavedFeature, known: dict[str, PropRule]) -> PropRule:
    """Returns a feature's rule. Most props have the same few, which `known` gathers by their spelling."""
    if saved.rule is None:
        return rule_on_squares(saved.prop) if saved.prop else NO_RULE
    if (spelling := repr(saved.rule)) not in known:
        known[spelling] = read_rule(PropRulePart.model_validate(saved.rule))
    return known[spelling]


def _feature(saved: _SavedFeature, rule: PropRule) -> Feature:
    free = saved.centre and saved.extent and Pose(saved.centre, saved.extent, saved.angle, saved.mirrored)
    return Feature(
        saved.id,
        saved.kind,
        saved.at or (0, 0),
        saved.text,
        saved.prop,
        saved.size or ((1, 1) if free else usual_size(saved.kind, saved.prop, saved.turn)),
        saved.turn,
        saved.secret,
        None if saved.link is None else from_part(LinkPart.model_validate(saved.link)),
        free,
        saved.variant,
        rule,
        saved.picture,
        saved.text_size,
        saved.furnished,
    )
