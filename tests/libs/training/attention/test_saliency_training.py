import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from pagesight.attention.saliency import GRID, SaliencyModel
from pagesight.errors import InvalidInput
from pagesight.evaluation.attention import maps
from pagesight.models import Model
from pagesight.training.export import load_weights
from pagesight.training.eyetracking import read_recordings
from pagesight.training.eyetracking.page import read_screen
from pagesight.training.saliency import trainer
from pagesight.training.saliency.examples import density
from pagesight.training.saliency.networks import PAPER_SIZE, Discriminator, Generator
from pagesight.training.saliency.recipes import RECIPES
from pagesight.training.saliency.run import DISCRIMINATOR, Run, train_saliency
from pagesight.training.vision.augment import Warp
from pagesight.training.vision.vgg import VGG16

QUICK = replace(RECIPES["light"], encoder="tiny", size=(96, 64), epochs=2, adversarial_epochs=0, batch=2)


@pytest.fixture(scope="module")
def few(record, tmp_path_factory):
    return read_recordings(record(tmp_path_factory.mktemp("few") / "few", train=2, val=0))


def test_a_trained_model_finds_the_square_on_new_pages(command, recordings, saliency_folder):
    rows = json.loads(command("evaluate", "saliency", recordings, "--model", saliency_folder, "--json"))
    ours, blind, human = (row["scores"]["CC"] for row in rows)
    assert ours > 0.7 and blind < 0.5 and human > 0.9


def test_scores_can_be_split_by_page_class(command, recordings, saliency_folder):
    table = command("evaluate", "saliency", recordings, "--model", saliency_folder, "--by-class", "--no-baselines")
    rows = [line.split(" | ") for line in table.splitlines()[2:]]
    assert [row[1:3] for row in rows] == [["all", "3"], ["left", "1"], ["right", "2"]]
    whole, left, right = (float(row[3]) for row in rows)
    assert whole == pytest.approx((left + 2 * right) / 3, abs=2e-3)


def test_fine_tuning_starts_from_the_served_weights_and_keeps_their_sources(few, saliency_folder, tmp_path):
    start = Model.open(saliency_folder)
    tuned = train_saliency(Run(replace(QUICK, rate=1e-8, epochs=1), [few], start=start), tmp_path)
    screen = read_screen(few.pages[0].file)
    assert maps.correlation(*(SaliencyModel(model).predict(screen) for model in (start, tuned))) > 0.98
    assert all(f"Data: {name}." in (tmp_path / "CARD.md").read_text() for name in ("squares", "few"))


def test_an_interrupted_run_resumes_to_the_same_model(few, tmp_path, monkeypatch):
    whole = train_saliency(Run(QUICK, [few]), tmp_path / "whole")
    steps, descend = [], trainer.descend

    def interrupt_the_second(*arguments):
        steps.append(descend(*arguments))
        if len(steps) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "descend", interrupt_the_second)
    with pytest.raises(KeyboardInterrupt):
        train_saliency(Run(QUICK, [few]), tmp_path / "broken")
    with pytest.raises(InvalidInput, match="another run"):
        train_saliency(Run(replace(QUICK, rate=0.1), [few]), tmp_path / "broken")
    assert train_saliency(Run(QUICK, [few]), tmp_path / "broken").version == whole.version
    assert len(steps) == 3


def test_a_student_learns_from_its_teacher_what_its_own_pages_do_not_show(few, recordings, saliency_folder, tmp_path):
    pages = read_recordings(recordings)
    screenshots = [page.file for page in pages.split("train")]
    recipe = replace(QUICK, size=(160, 90), epochs=25, rate=0.005)
    run = Run(recipe, [few], teachers=[Model.open(saliency_folder)], unlabelled=screenshots)
    score = maps.by_model(SaliencyModel(train_saliency(run, tmp_path)))
    assert np.mean([next(score(page))["CC"] for page in pages.split("val")]) > 0.6


def test_finetuned_freezes_the_encoder_and_four_convolutions_of_the_discriminator(few, tmp_path):
    short = {"size": (32, 32), "epochs": 0, "adversarial_epochs": 1}
    reference = train_saliency(Run(replace(RECIPES["reference"], **short), [few], pretrained=False), tmp_path / "a")
    tuned = train_saliency(Run(replace(RECIPES["finetuned"], **short, rate=0.01), [few], reference), tmp_path / "b")
    judges = Discriminator(), Discriminator()
    for judge, model in zip(judges, (reference, tuned), strict=True):
        load_weights(judge, model.read(DISCRIMINATOR))

    def same(one, other):
        return all(map(torch.equal, one.parameters(), other.parameters()))

    before, after = Generator.load(reference), Generator.load(tuned)
    assert same(before.encoder, after.encoder) and not same(before.decoder, after.decoder)
    assert list(map(same, judges[0].convolutions, judges[1].convolutions)) == [True] * 4 + [False] * 2
    served = SaliencyModel(tuned).predict(read_screen(few.pages[0].file))
    assert served.shape == GRID and served.sum() == pytest.approx(1, abs=1e-4)


def test_the_papers_generator_has_its_published_size():
    with torch.device("meta"):
        generator = Generator.build(VGG16, PAPER_SIZE, True, False)
    assert round(sum(parameter.numel() for parameter in generator.parameters()) / 1e6, 1) == 31.8


def test_a_warp_moves_fixations_with_the_picture():
    torch.manual_seed(0)
    points, sigma = 0.3 + 0.4 * torch.rand(8, 1, 2), torch.full((8, 2), 0.02)
    pictures = density(points, sigma, GRID)[:, None]
    warp = Warp(pictures, 0.3, 0.15)
    peaks = np.unravel_index(warp.images(pictures).flatten(1).argmax(dim=1).numpy(), GRID)
    np.testing.assert_allclose(
        np.column_stack(peaks[::-1]) + 0.5, warp.points(points)[:, 0].numpy() * GRID[::-1], atol=1
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--recipe", "finetuned"], "continues a reference model"),
        (["--start", "bundled", "--encoder", "tiny"], "its own encoder"),
        (["--fold", 5, 4], "no part 5 of 4"),
        (["--epochs", 0, "--adversarial-epochs", 0], "nothing to train"),
    ],
)
def test_contradictory_options_are_refused(command, recordings, tmp_path, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        command("train", "saliency", "--data", recordings, "--out", tmp_path, *options)


def test_a_finished_model_is_never_overwritten(command, recordings, saliency_folder):
    with pytest.raises(InvalidInput, match="already holds a model"):
        command("train", "saliency", "--data", recordings, "--out", saliency_folder, "--encoder", "tiny")
