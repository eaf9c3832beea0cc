"""Keeping from the players, on the map that they go to, what is kept from them on the one that they leave."""

from dataclasses import replace

from masume.core.model.map import Map


def keeps_secrets(map_: Map) -> bool:
    return map_.options.fog != "off" or map_.options.mask_names


def as_secret_as(origin: Map, destination: Map) -> Map:
    """`destination` with the fog and the masked names of `origin`, where it has none of its own."""
    ours, theirs = origin.options, destination.options
    options = replace(
        theirs,
        fog=ours.fog if theirs.fog == "off" else theirs.fog,
        mask_names=ours.mask_names or theirs.mask_names,
    )
    return destination if options == theirs else replace(destination, options=options)


def gives_away(origin: Map, destination: Map) -> bool:
    return as_secret_as(origin, destination) is not destination
