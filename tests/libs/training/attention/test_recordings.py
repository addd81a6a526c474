import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pagesight.errors import InvalidInput
from pagesight.training.eyetracking import Page, read_recordings
from PIL import Image

PAGES = "page,width,height\nhome,1280,720\n"
PATHS = "page,viewer,x,y,duration_ms\nhome,ann,10.5,20,180\nhome,bo,900,700,\nhome,ann,30,40,220\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "images").mkdir()
    Image.new("RGB", (320, 180)).save(tmp_path / "images" / "home.PNG")

    def run(paths=PATHS, pages=PAGES, **others):
        for name, text in {"scanpaths.csv": paths, "pages.csv": pages, **others}.items():
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_recordings(tmp_path)

    return run


@pytest.mark.parametrize(
    "saved",
    [
        PATHS,
        "\ufeff" + PATHS.replace("\n", "\r\n"),
        PATHS.replace("\n", "\r"),
        "sep=;\n" + PATHS.replace(",", ";").replace("10.5", "10,5"),
        PATHS.replace(",", "\t"),
        PATHS.replace(",", ";").replace("10.5", "10,500"),
        "Study 7\n\n" + PATHS.replace("\n", "\n,,,,\n"),
        PATHS.replace("page,viewer,x,y,duration_ms", '"Page", "Viewer", X ,Y,Duration ms'),
        PATHS.replace("700,\n", "700,NA\n" + PATHS.splitlines()[0] + "\n"),
        PATHS + "home,ann,-1,5,90\nhome,ann,1280,5,90\nhome,cy,,,90\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, saved):
    (page,) = read(saved).pages
    assert (page.size, page.split, len(page.paths)) == ((1280, 720), "train", 2)
    np.testing.assert_array_equal(page.paths[0], [[10.5, 20, 180], [30, 40, 220]])
    np.testing.assert_array_equal(page.paths[1], [[900, 700, np.nan]])
    assert len(page.points) == 3


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"paths": PATHS.replace("30,40", "30px,40")}, "line 4: x '30px' is not a number"),
        ({"paths": PATHS.replace("900", '"1,100"')}, "thousands or a decimal mark"),
        ({"paths": PATHS.replace(",", ";").replace("10.5", "10,5").replace("900", "1.100")}, "'1.100' may have"),
        ({"paths": PATHS.replace("10.5", "10,5")}, "line 2: there are more cells"),
        ({"paths": PATHS.replace("home,bo", "hom,bo")}, "'hom' is not in pages.csv"),
        ({"paths": PATHS.replace("180", "0.18").replace("220", "0.22")}, "median duration_ms"),
        ({"paths": PATHS.replace("duration_ms", "duration")}, "'duration'"),
        ({"paths": "page,viewer,x,y\nhome,1,0.4,0.9\n"}, "look like fractions"),
        ({"paths": "page,viewer,x,y\n"}, "no fixations"),
        ({"paths": "page,x,y\nhome,3,4\n"}, "no header with the columns page, viewer, x, y"),
        ({"paths": PATHS.encode("utf-16")}, "not UTF-8"),
        ({"pages": PAGES + "home,1280,720\n"}, "listed twice"),
        ({"pages": PAGES + "shop,1280,720\n"}, "'shop' has 0 files"),
        ({"pages": PAGES.replace("720", "1024")}, "another shape"),
        ({"pages": PAGES.replace("720", "7200")}, "taller than one screen"),
        ({"pages": "page,width,height,split\nhome,1280,720,vla\n"}, "split 'vla'"),
        ({"dataset.json": '{"format": 2}'}, "not a format 1"),
    ],
)
def test_a_doubtful_data_set_is_refused_with_its_cause(read, files, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(**files)


def test_pooled_fixations_make_the_map_where_they_are_given(read):
    recordings = read(**{"fixations.csv": "page,x,y\nhome,5,6\n", "dataset.json": '{"terms": "CC0"}'})
    assert recordings.pages[0].points.tolist() == [[5, 6]]
    assert recordings.terms == "CC0"


def test_a_phone_page_sits_in_the_middle_of_the_screen():
    page = Page("phone", None, (360, 720), "train", "", np.zeros((0, 2)), [])
    np.testing.assert_allclose(page.to_screen(np.array([[0, 0], [360, 720]])), [[460 / 1280, 0], [820 / 1280, 1]])


@given(st.integers(16, 4000), st.integers(16, 4000), st.floats(0, 1), st.floats(0, 1))
def test_places_on_a_page_land_on_the_screen_and_come_back(width, height, x, y):
    page, place = (
        Page("any", None, (width, height), "train", "", np.zeros((0, 2)), []),
        np.array([x * width, y * height]),
    )
    assert np.abs(page.to_screen(place) - 0.5).max() <= 0.5 + 1e-9
    np.testing.assert_allclose(page.from_screen(page.to_screen(place)), place, atol=1e-6)
