"""This module models the parts of the file that hold a prop, a label or another feature."""

from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, model_validator

from masume.core.formats.native.name_lists import CeilingName, PropName, PropObstacleName
from masume.core.formats.part import (
    Angle,
    Coordinate,
    Distance,
    FloorNumber,
    HexColour,
    Id,
    Integer,
    Numeric,
    Part,
    SideLength,
    Slug,
    unusable,
)
from masume.core.i18n import _
from masume.core.model.features import (
    FIRST_PROPS,
    MAX_PROP_SIDE,
    Feature,
    FeatureKind,
    Link,
    Pose,
    Prop,
    rule_on_squares,
    usual_extent,
)
from masume.core.model.layers import Ceiling, Obstacle
from masume.core.model.prop_catalogue import CATALOGUE
from masume.core.model.prop_rules import FIRELIGHT, NO_RULE, PropLight, PropRule

PropSide = Annotated[float, Field(gt=0, le=MAX_PROP_SIDE), Numeric]


class LinkPart(Part):
    """This says where stairs or the like lead."""

    map: str = Field(default="", description="The other map's file, from this one's folder.")
    arrival: str = Field(default="", description="The id of the feature there at which travellers arrive.")
    floor: FloorNumber | None = Field(
        default=None, description="With no `map`: it leads to the same squares of this floor, and back."
    )


class PropLightPart(Part):
    """This is the light that a prop gives."""

    model_config = ConfigDict(extra="forbid")

    bright: Distance = Field(description="A radius in squares.")
    dim: Distance = Field(description="A radius in squares.")
    colour: HexColour = FIRELIGHT
    on: bool = True


class PropRulePart(Part):
    """This is what a prop brings to the squares whose centres it covers."""

    model_config = ConfigDict(extra="forbid")

    obstacle: PropObstacleName = "none"
    difficult: bool = False
    ceiling: CeilingName = "none"
    light: PropLightPart | None = None
    share: Annotated[float, Field(ge=0, le=1), Numeric] = Field(
        default=1, description="The part of its width and depth that is the obstacle."
    )


class FeaturePart(Part):
    """This is a prop, a label, a note, an arrival point, a title, a compass or a scale bar."""

    id: Id | None = None
    kind: Annotated[FeatureKind, Slug]
    at: tuple[Integer, Integer] | None = Field(
        default=None, description="Its top-left square. Or give `centre`."
    )
    text: str = ""
    prop: PropName | None = None
    size: tuple[SideLength, SideLength] = Field(
        default=(1, 1), description="With `at`: the squares it covers."
    )
    turn: Annotated[int, Field(ge=0, le=3), Numeric] = Field(
        default=0, description="With `at`: quarter turns clockwise."
    )
    secret: bool = False
    link: LinkPart | None = None
    centre: tuple[Coordinate, Coordinate] | None = Field(default=None, description="Any point, in squares.")
    extent: tuple[PropSide, PropSide] | None = Field(
        default=None, description="Its width and depth in squares, before it is turned."
    )
    angle: Angle = Field(default=0, description="Degrees clockwise.")
    mirrored: bool = False
    variant: Integer = Field(default=0, description="The seed of its look.")
    rule: PropRulePart | None = Field(default=None, description="Left out, the prop's usual rule.")
    picture: str = Field(default="", description="A key of `pictures`, in place of `prop`.")
    text_size: Annotated[float, Field(ge=0, le=MAX_PROP_SIDE), Numeric] = Field(
        default=0, description="The height of its letters in squares; 0 is the usual."
    )
    furnished: bool = Field(default=False, description="Furnishing its room again may replace it.")

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if (self.at is None) == (self.centre is None):
            raise unusable(_("It needs either “at” or “centre”."))
        return self


def read_rule(part: PropRulePart) -> PropRule:
    light = PropLight(**dict(part.light)) if part.light else None
    return PropRule(
        Obstacle.named(part.obstacle), part.difficult, Ceiling.named(part.ceiling), light, part.share
    )


@lru_cache(maxsize=1024)
def write_rule(rule: PropRule) -> dict[str, Any]:
    """Returns a rule as the file holds it. The result is shared, so it must not be changed."""
    part = PropRulePart(
        obstacle=rule.obstacle.slug,
        difficult=rule.difficult,
        ceiling=rule.ceiling.slug,
        light=PropLightPart(**vars(rule.light)) if rule.light else None,
        share=rule.share,
    )
    return part.model_dump(exclude_defaults=True)


def _usual_rule(part: FeaturePart) -> PropRule:
    if part.prop is None:
        return NO_RULE
    return CATALOGUE[part.prop].rule if part.centre else rule_on_squares(part.prop)


def usual_size(kind: FeatureKind, prop: Prop | None, turn: int) -> tuple[int, int]:
    """Returns the squares that a feature covers if the file gives it no size."""
    if prop in FIRST_PROPS:
        return 1, 1
    across, down = (max(1, round(side)) for side in usual_extent(kind, prop))
    return (down, across) if turn % 2 else (across, down)


def read_feature(part: FeaturePart) -> dict[str, Any]:
    """Returns those fields of a feature that the file holds in another form."""
    given, natural = part.model_fields_set, usual_extent(part.kind, part.prop)
    size = part.size if "size" in given else usual_size(part.kind, part.prop, part.turn)
    free = None
    if part.centre or part.extent or part.angle or part.mirrored:
        x, y = part.at or (0, 0)
        unturned = size[::-1] if part.turn % 2 else size
        extent = part.extent or (unturned if part.at or "size" in given else natural)
        centre = part.centre or (x + size[0] / 2, y + size[1] / 2)
        free = Pose(centre, extent, part.angle + 90 * part.turn, part.mirrored)
    rule = read_rule(part.rule) if part.rule else _usual_rule(part)
    return {"at": part.at or (0, 0), "size": size, "free": free, "rule": rule}


def write_feature(feature: Feature, plain: dict[str, Any]) -> dict[str, Any]:
    """Completes a feature's plain fields. A rule is spelt out, so that a later catalogue cannot change it."""
    data = dict(plain)
    if pose := feature.free:
        data = {key: value for key, value in data.items() if key not in ("at", "size", "turn")}
        data |= {"centre": pose.centre, "extent": pose.size}
        data |= {key: value for key, value in (("angle", pose.angle), ("mirrored", pose.mirrored)) if value}
    elif feature.prop not in FIRST_PROPS and usual_extent(feature.kind, feature.prop) != (1, 1):
        data["size"] = feature.size
    if feature.rule != NO_RULE or (feature.prop and (pose or feature.prop not in FIRST_PROPS)):
        data["rule"] = write_rule(feature.rule)
    return data


PARTS: dict[type, type[Part]] = {Feature: FeaturePart, Link: LinkPart}
