"""Made-up eye tracking with a known answer: viewers look at a page's one red square, and at its corner first."""

import numpy as np
import pytest
import torch
from pagesight.cli.main import app
from PIL import Image, ImageDraw
from typer.testing import CliRunner

SIZE = (640, 360)
CORNER = (60, 40)


def write_recordings(folder, train=12, val=3, durations=True):
    rng = np.random.default_rng(0)
    (folder / "images").mkdir(parents=True)
    pages, paths = ["page,width,height,split,class"], ["page,viewer,x,y,duration_ms"]
    for index in range(train + val):
        x, y = rng.uniform((200, 100), (580, 300))
        image = Image.new("RGB", SIZE, "white")
        ImageDraw.Draw(image).rectangle((x - 30, y - 30, x + 30, y + 30), "red")
        image.save(folder / "images" / f"p{index}.png")
        split, side = "train" if index < train else "val", "left" if index % 2 else "right"
        pages.append(f"p{index},{SIZE[0]},{SIZE[1]},{split},{side}")
        for viewer in range(4):
            for centre in [CORNER] + [(x, y)] * 8:
                across, down = rng.normal(centre, 12).round()
                duration = round(rng.normal(400, 20)) if durations else ""
                paths.append(f"p{index},{viewer},{across:g},{down:g},{duration}")
    (folder / "pages.csv").write_text("\n".join(pages) + "\n")
    (folder / "scanpaths.csv").write_text("\n".join(paths) + "\n")
    return folder


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="session")
def record():
    return write_recordings


@pytest.fixture(scope="session")
def recordings(tmp_path_factory):
    return write_recordings(tmp_path_factory.mktemp("gaze") / "squares")


@pytest.fixture(scope="session")
def command():
    def run(*words):
        result = CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture(scope="session")
def saliency_folder(command, recordings, tmp_path_factory):
    out = tmp_path_factory.mktemp("saliency")
    options = ["--encoder", "tiny", "--size", 160, 90, "--epochs", 12, "--adversarial-epochs", 1, "--batch", 4]
    command("train", "saliency", "--data", recordings, "--out", out, "--rate", 0.005, *options)
    return out
