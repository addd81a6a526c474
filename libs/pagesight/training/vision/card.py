"""Model cards of the saliency and gaze models, and the sources that a model inherits from those it learns from."""

from collections.abc import Iterable, Mapping, Sequence

from pagesight.models import Model
from pagesight.training.eyetracking import Recordings

LIMITS = """\
- Only first screens of desktop pages, viewed freely for 5 seconds, were validated. Phone screens, later screens of a
  long page and visitors with a task in mind were not.
- It predicts where a group looks, not what one person will do, read or remember.
- People in the public data sets read from left to right.

PageSight's docs/attention-models.md gives the bundled models' scores and every step of their training."""


def sources(data: Sequence[Recordings], encoders: Mapping[str, str], parents: Iterable[Model]) -> dict[str, str]:
    """Credit and terms by name, for everything that the weights derive from. It is kept in `model.json`."""
    inherited = {name: text for model in parents for name, text in model.manifest.settings["sources"].items()}
    own = {f"Data: {each.name}": f"Credit: {each.credit}. Terms: {each.terms}." for each in data}
    public = {f"Encoder: {name}": f"Terms: {terms}." for name, terms in encoders.items()}
    return dict(sorted((inherited | own | public).items()))


def card(title: str, summary: str, facts: Mapping[str, object], credits: Mapping[str, str]) -> str:
    training = "\n".join(f"- {name}: {value}" for name, value in facts.items() if value)
    derived = "\n".join(f"- {name}. {text}" for name, text in credits.items())
    sections = [f"# {title}", summary, "## Training", training, "## Sources and terms", derived, "## Limits", LIMITS]
    return "\n\n".join(sections) + "\n"
