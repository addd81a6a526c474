import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pagesight.attention.gaze import GazeModel, real_fixations
from pagesight.attention.saliency import GRID, SaliencyModel
from pagesight.errors import InvalidInput
from pagesight.evaluation.attention import paths
from pagesight.models import Model
from pagesight.training.eyetracking import read_recordings
from pagesight.training.gaze import examples, pathgan
from pagesight.training.gaze.generator import GazeGenerator
from pagesight.training.gaze.pathgan_trainer import CLIP, PathGanTrainer
from pagesight.training.gaze.recipes import RECIPES
from pagesight.training.gaze.run import Run, train_gaze
from pagesight.training.gaze.sampling import sample
from pagesight.training.gaze.trainer import Trainer
from PIL import Image

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def gaze_folder(command, recordings, saliency_folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("gaze-model")
    options = ["--encoder", "tiny", "--epochs", 10, "--adversarial-epochs", 1, "--batch", 2, "--rate", 0.01]
    command("train", "gaze", "--data", recordings, "--saliency", saliency_folder, "--out", out, *options)
    return out


def viewers_of(model, saliency_folder, page):
    return paths.by_model(GazeModel(model), SaliencyModel(Model.open(saliency_folder)), 32, 3, 0)(page)


def test_trained_viewers_start_at_the_corner_then_stay_on_the_square(gaze_folder, recordings, saliency_folder):
    page = read_recordings(recordings).split("val")[0]
    drawn = viewers_of(Model.open(gaze_folder), saliency_folder, page)
    assert np.median([np.hypot(*(path[0, :2] - (60, 40))) for path in drawn]) < 60
    assert np.median([np.hypot(*(path[3, :2] - np.median(page.points, axis=0))) for path in drawn]) < 60
    assert np.median([path[1, 2] for path in drawn]) == pytest.approx(400, abs=50)


def test_evaluation_ranks_the_model_above_viewers_of_other_pages(command, gaze_folder, recordings, saliency_folder):
    options = ["--model", gaze_folder, "--saliency", saliency_folder, "--seconds", 4, "--json"]
    ours, blind, human = (row["scores"] for row in json.loads(command("evaluate", "gaze", recordings, *options)))
    assert ours["Pooled CC"] > blind["Pooled CC"] and ours["Opening distance"] < blind["Opening distance"]
    assert list(human) == ["Shape", "Direction", "Length", "Position", "Duration"]


def test_data_without_durations_keeps_those_of_the_start(gaze_folder, record, saliency_folder, tmp_path):
    data = read_recordings(record(tmp_path / "data", train=2, val=0, durations=False))
    recipe = replace(RECIPES["light"], encoder="tiny", epochs=1, adversarial_epochs=0, rate=1e-5)
    run = Run(recipe, [data], [Model.open(saliency_folder)])
    with pytest.raises(InvalidInput, match="No fixation has a duration"):
        train_gaze(run, tmp_path / "out")
    drawn = viewers_of(
        train_gaze(replace(run, start=Model.open(gaze_folder)), tmp_path), saliency_folder, data.pages[0]
    )
    assert np.median([path[1, 2] for path in drawn]) == pytest.approx(400, abs=50)


@torch.no_grad()
def test_paths_are_drawn_from_the_distribution_that_is_fitted():
    torch.manual_seed(0)
    generator, served = GazeGenerator("tiny", False).eval(), torch.zeros(1, dtype=torch.long)
    generator.intend[-1].weight.mul_(10)
    generator.within[-1].weight.mul_(10)
    page = generator.read((3 * torch.randn(1, *GRID)).flatten().softmax(0).view(1, *GRID), torch.rand(1, 3, 180, 320))
    drawn = sample(generator, page, 1500, 2, served)
    anywhere = torch.rand_like(drawn)
    # Under any density p, the mean of q / p over draws from p is 1. Here q is another density near to it.
    ours = generator.log_likelihood(page, drawn, served)[0, :, 1]
    generator.intend[-1].weight.mul_(0.8)
    near = generator.log_likelihood(page, drawn, served)[0, :, 1]
    assert (near - ours).exp().mean() == pytest.approx(1, abs=0.03)
    assert ours.mean() > generator.log_likelihood(page, anywhere, served).mean() + 3


def test_the_critic_alone_pulls_fixations_towards_the_recorded_ones(recordings, saliency_folder, tmp_path):
    torch.manual_seed(0)
    pages = examples.Examples([read_recordings(recordings).split("train")[:2]], [Model.open(saliency_folder)], CPU)
    recipe = replace(RECIPES["light"], content_weight=0, adversarial_epochs=15, rate=0.05, batch=2)
    trainer = Trainer(recipe, GazeGenerator("tiny", False), pages, None)

    def distance():
        batch = pages.batch(torch.arange(2), augment=False)
        drawn = sample(trainer.generator, trainer.generator.read(batch.saliency, batch.images), 50, 8, batch.data_set)
        return (drawn[:, :, 2:] - batch.places[:, :, 2:8].mean(dim=(1, 2), keepdim=True)).norm(dim=-1).mean()

    before = distance()
    trainer.run(True, tmp_path / "checkpoint", 0, "")
    assert distance() < 0.8 * before


def test_each_page_gets_its_map_from_the_fold_that_left_it_out(recordings, saliency_folder, monkeypatch):
    whole, pages = Model.open(saliency_folder), read_recordings(recordings).pages
    folds = [replace(whole, manifest=whole.manifest.model_copy(update={"settings": {"fold": [k, 2]}})) for k in (0, 1)]

    class Marker(torch.nn.Module):
        size = (16, 9)

        def __init__(self, model):
            super().__init__()
            self.mark, self.on = (model.manifest.settings["fold"] or [9])[0], lambda device: self

        def forward(self, screens):
            return torch.full((len(screens), *GRID), float(self.mark))

    monkeypatch.setattr(examples.Generator, "load", Marker)
    marks = examples.predicted_maps(pages, [whole, *folds], CPU)[:, 0, 0].tolist()
    assert marks == [page.fold(2) if page.split == "train" else 9 for page in pages]


FIXATION = st.tuples(st.floats(0, 1), st.floats(0, 1), st.floats(20, 75))


@pytest.mark.parametrize("pad", [pathgan.with_dummy_nodes, pathgan.with_end_of_path])
@given(st.lists(FIXATION, min_size=1, max_size=63))
def test_padding_to_63_nodes_is_undone_by_the_threshold(pad, fixations):
    nodes = pad(np.array(fixations))
    assert len(nodes) == 63
    np.testing.assert_allclose(real_fixations(nodes), fixations, atol=1e-6)


def test_dummy_nodes_lie_on_the_saccades():
    nodes = pathgan.with_dummy_nodes(np.array([[0, 0, 100], [0.62, 0.31, 100]]))
    np.testing.assert_allclose(nodes[:, :2], np.outer(np.arange(63), [0.01, 0.005]), atol=1e-9)


@pytest.fixture
def small_pathgan(monkeypatch):
    for name, value in {"SIZE": (32, 32), "FEATURES": 512, "WIDTH": 8}.items():
        monkeypatch.setattr(pathgan, name, value)


@pytest.mark.parametrize(("name", "ours", "theirs"), [("original", 8, 16), ("normalgan", 16, 4), ("wgan", 1, 5)])
def test_each_pathgan_takes_its_turns(small_pathgan, recordings, tmp_path, name, ours, theirs):
    recipe = replace(RECIPES[name], adversarial_epochs=(ours + theirs) // 2, batch=2)
    trainer = PathGanTrainer(recipe, read_recordings(recordings).pages[:1], False, CPU)
    trainer.run(True, tmp_path / "checkpoint", 0, "")
    state = torch.load(tmp_path / "checkpoint")["state"]
    assert [state[part]["state"][0]["step"] for part in ("optimiser", "its optimiser")] == [ours, theirs]
    assert (max(weights.abs().max() for weights in trainer.discriminator.parameters()) <= CLIP) == (name == "wgan")


def test_a_pathgan_is_served_like_the_light_generator(small_pathgan, record, tmp_path):
    data = read_recordings(record(tmp_path / "data", train=1, val=0))
    model = train_gaze(
        Run(replace(RECIPES["wgan"], epochs=1, adversarial_epochs=0), [data], pretrained=False), tmp_path
    )
    drawn = GazeModel(model).sample(np.full(GRID, 1e-4), Image.new("RGB", (320, 180)), 3, 1, np.random.default_rng(0))
    assert len(drawn) == 3 and np.nansum(drawn[..., 2], axis=1).max() <= 1000
    assert np.isfinite(drawn[:, 0]).all()
