"""The quick reader of saved features gives what the general one does, or leaves the features to it."""

import json
from dataclasses import fields

import pytest

from masume.core.formats.native import items
from masume.core.formats.native.feature_parts import FeaturePart
from masume.core.formats.native.saved_features import features_as_saved
from masume.core.model.features import PROPS, Feature

ON_SQUARES = {"id": "f1", "kind": "prop", "prop": "barrel", "at": [2, 3]}
FREE = {"id": "f2", "kind": "prop", "prop": "barrel", "centre": [2.5, 3], "extent": [1, 2.25], "rule": {}}


def in_general(listed):
    return items.collection("features", [FeaturePart.model_validate(each) for each in listed], "f")


def test_it_reads_every_field_as_the_general_reader_does():
    rule = {"obstacle": "small-hard", "share": 0.5, "light": {"bright": 1, "dim": 2}}
    listed = [
        *(ON_SQUARES | {"id": prop, "prop": prop, "turn": number % 4} for number, prop in enumerate(PROPS)),
        ON_SQUARES | {"size": [2, 3], "secret": True, "link": {"floor": 1}, "rule": rule, "furnished": True},
        FREE | {"angle": 100.5, "mirrored": True, "variant": -7},
        {"id": "f3", "kind": "label", "centre": [1, 1], "extent": [1, 1], "text": "Hall", "text_size": 2},
        {"id": "f4", "kind": "compass", "at": [0, 0], "picture": "abc", "link": {}},
    ]
    keys = {key for each in listed for key in each}
    assert keys == FeaturePart.model_fields.keys() and keys >= {f.name for f in fields(Feature)} - {
        "free",
        "extra",
    }
    read = features_as_saved(listed)
    assert read == in_general(listed)
    assert features_as_saved(json.loads(json.dumps(items.listed(read)))) == read


@pytest.mark.parametrize(
    "feature",
    [
        ON_SQUARES | {"id": "f0"},
        ON_SQUARES | {"prop": "Barrel"},
        ON_SQUARES | {"at": [True, 1]},
        ON_SQUARES | {"at": None},
        ON_SQUARES | {"angle": 30},
        ON_SQUARES | {"colour": "red"},
        ON_SQUARES | {"link": {"later": 1}},
        ON_SQUARES | {"link": {"floor": -1}},
        ON_SQUARES | {"rule": {"share": 2}},
        FREE | {"at": [0, 0]},
        FREE | {"turn": 1},
        FREE | {"rule": None},
        FREE | {"extent": None},
        FREE | {"centre": [float("nan"), 1]},
    ],
)
def test_it_leaves_features_in_any_other_form_to_the_general_reader(feature):
    assert features_as_saved([ON_SQUARES | {"id": "f0"}, feature]) == {}
