# `make help` lists the targets.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PORT ?= 8000

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)
TAG ?= $(VERSION)
REGISTRY ?= localhost
BUILDER ?= $(if $(shell command -v buildah),buildah,docker)
SERVICES := gateway tree layout saliency gaze
IMAGES ?= $(SERVICES) saliency-cuda gaze-cuda training

.PHONY: help run test lint gpu-test contract proto promise lock images push cluster-test cluster-faults
.DELETE_ON_ERROR:

help:
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' Makefile | awk -F '|' '{printf "%-16s%s\n", $$1, $$2}'

run: $(VENV)/.serve ## Set up and serve on http://127.0.0.1:8000 (PORT=...)
	$(BIN)/pagesight serve --port $(PORT)

test: $(VENV)/.dev ## Set up and run the tests (ARGS=... goes to pytest)
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/.dev ## Check style, types and imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

gpu-test: ## Compare CUDA with the CPU, in an environment of its own
	$(PYTHON) -m venv $(VENV)-gpu
	$(VENV)-gpu/bin/pip install --quiet -r requirements/cuda.txt -c requirements/dev.txt httpx hypothesis pytest
	$(VENV)-gpu/bin/pip install --quiet --no-deps --editable .
	$(VENV)-gpu/bin/pytest -m gpu -s tests/gpu

contract: $(VENV)/.dev ## Run the contract tests against URL=..., with the key in PAGESIGHT_API_KEY
	$(BIN)/pytest tests/contract/test_deployment.py $(if $(URL),--url $(URL)) $(ARGS)

proto: $(VENV)/.dev ## Write the OpenAPI documents in proto/
	$(BIN)/python -m pagesight.kit.proto write

promise: proto ## At a release, make today's API the one that later changes may not break
	cp proto/gateway.json proto/promised.json

lock: $(VENV)/.dev ## Pin the dependencies in requirements/ (ARGS=--upgrade moves them on)
	PATH="$(abspath $(BIN)):$$PATH" scripts/lock.sh $(ARGS)

images: $(IMAGES:%=image-%) ## Build the images (REGISTRY=..., TAG=..., IMAGES=..., BASE=...)

push: ## Push the images to REGISTRY
	@test "$(REGISTRY)" != localhost || { echo "Say where to: make images push REGISTRY=..."; exit 2; }
	set -e; for name in $(IMAGES); do $(BUILDER) push $(REGISTRY)/pagesight-$$name:$(TAG); done

image-%:
	$(BUILDER) build $(BUILD_FLAGS) --file docker/Dockerfile --tag $(REGISTRY)/pagesight-$*:$(TAG) \
	  --build-arg SERVICE=$(firstword $(subst -, ,$*)) \
	  --build-arg "REQUIREMENTS=$(if $(findstring cuda,$*),cuda,$(if $(findstring training,$*),train torch,$*))" .

comma := ,
BUILD_FLAGS += $(if $(filter buildah,$(BUILDER)),--layers --isolation chroot) $(if $(BASE),--build-arg BASE=$(BASE))
BUILD_FLAGS += $(if $(SSL_CERT_FILE),--secret id=certificates$(comma)src=$(SSL_CERT_FILE))
BUILD_FLAGS += $(if $(wildcard $(PIP_FIND_LINKS)),--build-context wheels=$(PIP_FIND_LINKS))

# These run in the cluster that kubectl points at, which pulls the images from REGISTRY. Or CLUSTER names a script
# that is called as `SCRIPT IMAGE.tar... -- COMMAND`, and runs the command beside a new cluster that has the images.
cluster-test: $(VENV)/.dev ## Build, install, and test every call in a cluster
	$(call in-cluster,cluster,$(SERVICES))

cluster-faults: $(VENV)/.dev ## Train, roll out, and break things under load in a cluster
	$(call in-cluster,faults,$(SERVICES) training)

archive-%: image-%
	mkdir -p build && rm -f build/$*.tar
	$(if $(filter buildah,$(BUILDER)),buildah push --quiet $(REGISTRY)/pagesight-$*:$(TAG) \
	  docker-archive:build/$*.tar:$(REGISTRY)/pagesight-$*:$(TAG),$(BUILDER) save --output build/$*.tar \
	  $(REGISTRY)/pagesight-$*:$(TAG))

define in-cluster
$(MAKE) $(if $(CLUSTER),$(addprefix archive-,$2),images $(if $(filter-out localhost,$(REGISTRY)),push) IMAGES="$2")
$(if $(CLUSTER),$(CLUSTER) $(patsubst %,$(CURDIR)/build/%.tar,$2) --) $(BIN)/pytest -m $1 -s tests/cluster \
  --helm-set image.registry=$(REGISTRY) --helm-set image.tag=$(TAG) \
  $(if $(CLUSTER),--helm-set minio.image=$(or $(MINIO_IMAGE),localhost/minio:dev)) $(ARGS)
endef

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "PageSight needs Python 3.11 or newer.")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.serve: requirements/serve.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --requirement requirements/serve.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

$(VENV)/.dev: requirements/dev.txt requirements/torch.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --requirement requirements/dev.txt --requirement requirements/torch.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@ $(VENV)/.serve
