import pytest

from masume.core.editing.drawing.picture_grid import find_grid
from masume.core.formats.opening import open_map
from support.grids import gridded
from support.pictures import picture
from support.samples import sample


def pitch_of(found, width):
    return (found.last[0] - found.first[0]) * width / found.counts[0]


@pytest.mark.parametrize(("pitch", "contrast"), [(37.3, -30), (14.5, -20), (50, 30)])
def test_a_faint_grid_is_found_past_a_bold_wall(pitch, contrast):
    found = find_grid(gridded((480, 360), pitch, (9, 5), contrast))
    assert pitch_of(found, 480) == pytest.approx(pitch, rel=0.005)
    assert (found.first[0] * 480, found.first[1] * 360) == pytest.approx((9, 5), abs=1.5)


def test_no_grid_is_made_up():
    assert find_grid(gridded((480, 360), 40, (0, 0), contrast=0)) is None
    assert find_grid(picture(size=(300, 300)).data) is None and find_grid(picture(size=(3, 900)).data) is None


@pytest.mark.parametrize("name", ["headmasters-quarters-v02", "academy-blue-tower-origin"])
def test_a_real_pictures_grid_is_the_one_that_its_file_gives(name):
    map_ = open_map(sample(f"uvtt/{name}.dd2vtt")).map
    found = find_grid(map_.pictures[map_.background.picture].data)
    assert pitch_of(found, map_.width) == pytest.approx(1, rel=0.002)
