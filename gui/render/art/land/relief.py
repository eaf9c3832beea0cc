"""Works out how high the land is, and where its cliffs hang, from painted heights, plateaus and ramps."""

from typing import NamedTuple

import numpy as np
import shapely

from masume.core.model.layers import Grid, Mask, Obstacle, Surface, dilated
from masume.core.model.shapes import Shape
from masume.gui.render.art.fields import FloatField, smoothstep
from masume.gui.render.art.land.layout import LAND_KINDS
from masume.gui.render.art.land.survey import FAR, Survey
from masume.gui.render.scene import TerrainScene

LEAST_DROP = 0.3
"""A smaller difference of levels is only a slope."""

_WIDEST_FACE = 2.3
_PAINTED_FACES = np.array([0, 0.52, 0.78, 1.0, 1.15], np.float32)
"""A painted cliff of each drop is this wide: narrow, since the squares beside it can be walked on."""
_PAINTED_LIP = 0.2
"""The lip of a painted cliff lies this far inside the higher squares."""
_RAMP_OVERRUN = 0.6
_FILLET = 1.0
"""A cliff turns from a plateau onto a ramp in a curve about this wide."""
_SURVEYED = 3.7
"""Nothing of a cliff or its scree lies this far from its lip."""


class CliffFace(NamedTuple):
    """Describes the cliffs round one top, as fields of a survey."""

    lip: FloatField
    """This is the distance from the lip, which is positive downhill."""
    width: FloatField
    """This is 0 where there is no cliff."""
    top: FloatField | None
    """This is the distance to ground on which no earlier cliff remains."""


class _Hill(NamedTuple):
    shape: Shape
    face: CliffFace
    beneath: FloatField
    """These were the levels before it was raised."""
    swell: FloatField


def _most_nearby(grid: Grid) -> Grid:
    """Returns the greatest of each square and its eight neighbours."""
    for _axis in range(2):
        padded = np.concatenate([grid[:1], grid, grid[-1:]])
        grid = np.maximum(np.maximum(padded[:-2], padded[2:]), grid).T
    return grid


def face_width(drop: Grid, least: float = LEAST_DROP, swell: Grid | float = 1) -> FloatField:
    """Returns how far beyond its lip a cliff of so many levels is drawn."""
    return np.asarray(
        np.minimum(0.55 * drop.clip(0) ** 0.75 * (drop > least) * swell, _WIDEST_FACE), np.float32
    )


def _ramp_outline(shape: Shape) -> shapely.Geometry:
    """Returns a ramp's outline, carried on a little at each end, where it must cut through any lip."""
    spots = shapely.get_coordinates(shapely.remove_repeated_points(shape.line))
    outward = spots[[0, -1]] - spots[[1, -2]]
    ends = spots[[0, -1]] + outward / np.hypot(*outward.T)[:, None] * _RAMP_OVERRUN
    return shapely.LineString([ends[0], *spots, ends[1]]).buffer(shape.width / 2, cap_style="flat")


class Relief:
    """Holds the levels of the land as fields of a survey, and its cliffs from the lowest up."""

    def __init__(self, scene: TerrainScene, survey: Survey) -> None:
        self.survey = survey
        self.levels = survey.filled(0)
        """These slope across each cliff."""
        self.sloping = survey.filled(0)
        """This is 1 on a ramp."""
        self.bowed = survey.filled(0)
        """This bends a ramp's contours, so that it looks rounded."""
        self.faces: list[CliffFace] = []
        self._hills: list[_Hill] = []
        if scene.terrain.height.any():
            self._add_painted(scene)
        for shape in scene.shapes:
            if shape.kind in LAND_KINDS and shape.level is not None and shape.outline.area:
                self._add_shape(shape, shape.level)

    def uncovered_faces(self) -> list[tuple[CliffFace, FloatField]]:
        """Returns the cliffs from the lowest up, each with the distance to the later tops that hide it."""
        faces, covered = [], self.survey.filled(1)
        for face in reversed(self.faces):
            if face.width.any():
                faces.append((face, covered))
            covered = covered if face.top is None else np.minimum(covered, face.top)
        return faces[::-1]

    def _add_painted(self, scene: TerrainScene) -> None:
        heights, survey = scene.terrain.height.astype(int), self.survey
        # Rock and void have edges of their own, so they take the height of the ground beside them.
        hidden: Mask = (scene.terrain.obstacle == Obstacle.IMPASSABLE) | (
            scene.terrain.surface == Surface.VOID
        )
        beside = _most_nearby(np.where(hidden, heights.min(), heights))
        heights = np.where(hidden & dilated(~hidden), beside, heights)
        lower, *higher = np.unique(heights).tolist()
        self.levels += lower
        built = scene.look.setting == "dungeon" or scene.look.style == "ink"
        sway = (survey.cloud(0.8, 30, 2) - 0.5) * 0.42
        swell = 0.4 + 1.2 * survey.cloud(0.7, 42, 1)
        # The ground slopes as far as the slabs reach, or its shade would lie across them.
        spans = _PAINTED_FACES[(_most_nearby(heights) + _most_nearby(-heights)).clip(1, 4)]
        slope = survey.smoothed(spans) * swell * 1.4 + 0.15
        for level in higher:
            top = heights >= level
            lip = survey.distance_to_squares(top)
            if built:
                self.levels += (level - lower) * survey.stepped(top)
            else:
                lip += _PAINTED_LIP + sway
                self.levels += (level - lower) * (1 - (lip / np.minimum(slope, FAR - 0.1)).clip(0, 1))
                below = _most_nearby(np.where(top, level - 4, heights))
                drops = np.where(dilated(heights == level) & dilated(~top), level - below, 0).clip(0, 4)
                widths = survey.stepped(_PAINTED_FACES[np.where(dilated(~hidden), drops, 0)])
                self.faces.append(CliffFace(lip, widths * swell, lip))
            lower = level

    def _add_shape(self, shape: Shape, level: int) -> None:
        survey, own = self.survey, self.survey.filled(level)
        ramp = shape.kind == "ramp" and not shape.closed and shape.end_level is not None
        edge = survey.distance_to(_ramp_outline(shape) if ramp else shape.outline, _SURVEYED)
        near = np.abs(edge) < _SURVEYED - 0.01
        if edge.min() > _SURVEYED - 0.01:
            return
        edge += (survey.cloud(1.3, 28, 2) - 0.5) * 0.7 + (survey.cloud(0.5, 30, 1) - 0.5) * 0.3
        inside = smoothstep(0.4, -0.6, edge)
        self.sloping *= 1 - inside
        if ramp and shape.end_level is not None:
            near |= edge < 0
            points = shapely.points(*(places[near] for places in np.broadcast_arrays(survey.xs, survey.ys)))
            along = shapely.line_locate_point(shape.line, points, normalized=True)
            own[near] += along * (shape.end_level - level)
            self.sloping[near] += inside[near] * smoothstep(0.5, 0.38, np.abs(along - 0.5))
            self.bowed[near] = shapely.distance(shape.line, points) ** 2 * 0.65 / max(shape.width, 2)
        drop, swell = own - self.levels, (0.74 + 0.5 * survey.cloud(0.9, 42, 1)) * near
        outward = face_width(drop, LEAST_DROP, swell)
        # A ramp that starts a little way back from a lip needs no cutting.
        inward = np.minimum(face_width(-drop, 0.9 if ramp else LEAST_DROP, swell), 0.5 if ramp else 1.5)
        if not (ramp and self._join_ramp(shape, own, edge, swell)):
            self.faces += [CliffFace(-edge, inward, edge), CliffFace(edge, outward, None)]
            self._hills.append(_Hill(shape, self.faces[-1], self.levels, swell))
        else:
            self.faces.append(CliffFace(-edge, inward, None))
        # The lowest slabs jut beyond the face, and the shade must gather at their feet.
        across = np.where(
            drop > 0, edge / (outward * 1.15 + 0.15), -edge / np.maximum(inward * 1.15, 0.8)
        ).clip(0, 1)
        self.levels = self.levels + drop * np.where(drop > 0, 1 - across, across)

    def _join_ramp(self, ramp: Shape, own: FloatField, edge: FloatField, swell: FloatField) -> bool:
        """Carries the cliff of the plateau that a ramp leads to on down the ramp's sides, if there is one."""
        top = max(ramp.level or 0, ramp.end_level or 0)
        reach = _ramp_outline(ramp)
        for number, hill in reversed(list(enumerate(self._hills))):
            if hill.shape.closed and hill.shape.level == top and hill.shape.outline.intersects(reach):
                share = smoothstep(_FILLET, -_FILLET, edge - hill.face.lip) * (swell > 0)
                lip = np.minimum(edge, hill.face.lip) - share * (1 - share) * _FILLET * 0.8
                drop = top + (own - top) * share - hill.beneath
                swell = np.maximum(swell, hill.swell)
                face = CliffFace(lip, face_width(drop, LEAST_DROP, swell), None)
                index = next(index for index, each in enumerate(self.faces) if each is hill.face)
                self.faces[index : index + 1] = [CliffFace(edge, self.survey.filled(0), edge), face]
                self._hills[number] = _Hill(hill.shape, face, hill.beneath, swell)
                return True
        return False
