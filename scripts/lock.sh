#!/usr/bin/env bash
# Pins every dependency into requirements/. Arguments go to `uv pip compile`, so `--upgrade` moves the pins on.
set -euo pipefail
cd "$(dirname "$0")/.."

compile() { # NAME [what to compile...]
  uv pip compile --quiet --python-version 3.11 --no-header --no-annotate --no-emit-package torch \
    --overrides <(echo "torch; sys_platform == 'none'") --output-file "requirements/$1.txt" "${@:2}"
}
# torch's own pure-Python needs are pinned here, since torch itself is left to requirements/torch.txt.
torch_needs() { printf '%s\n' filelock fsspec networkx setuptools sympy; }

# The rest follow dev.txt, so that the images run the versions that the tests ran.
compile dev --universal pyproject.toml <(torch_needs) --extra train --extra capture --group dev "$@"
follow=(--constraints requirements/dev.txt)
compile serve --universal pyproject.toml "${follow[@]}"
compile train --python-platform linux pyproject.toml <(torch_needs) --extra train "${follow[@]}"
for group in gateway tree layout saliency gaze; do
  compile "$group" --python-platform linux --group "$group" "${follow[@]}"
done
compile cuda --python-platform linux --group cuda "${follow[@]}" "$@"
