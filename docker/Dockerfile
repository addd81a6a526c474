# Every image: `make images` builds them all from the repository's root.
#   SERVICE       gateway, tree, layout, saliency or gaze
#   REQUIREMENTS  the files in requirements/ to install: the service's own, `cuda`, or `train torch`
# The secret `certificates`, if given, is the CA bundle for downloads, and stays out of the image.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS tools
COPY requirements/dev.txt /pins.txt
RUN --mount=type=secret,id=certificates \
    if [ -s /run/secrets/certificates ]; then export PIP_CERT=/run/secrets/certificates; fi; \
    python3 -m venv /tools && /tools/bin/pip install --quiet --no-cache-dir --constraint /pins.txt uv hatchling
ENV PATH=/tools/bin:$PATH UV_LINK_MODE=copy UV_COMPILE_BYTECODE=1

# `--build-context wheels=DIR` replaces this stage with a folder of wheels to prefer, such as a CPU build of torch.
FROM ${BASE} AS wheels

FROM tools AS package
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY libs libs
COPY services services
RUN hatchling build --target wheel --directory /dist \
    && uv venv --quiet /app && uv pip install --quiet --no-cache --no-deps --python /app /dist/*.whl

FROM tools AS dependencies
ARG SERVICE
ARG REQUIREMENTS=${SERVICE}
COPY requirements /requirements
RUN --mount=type=secret,id=certificates --mount=type=cache,target=/root/.cache/uv \
    --mount=type=bind,from=wheels,target=/wheels \
    if [ -s /run/secrets/certificates ]; then export SSL_CERT_FILE=/run/secrets/certificates; fi; \
    uv venv --quiet /app && uv pip install --quiet --python /app --find-links /wheels \
      $(printf -- '-r /requirements/%s.txt ' ${REQUIREMENTS})

FROM ${BASE}
USER 10001:10001
WORKDIR /tmp
ENTRYPOINT ["pagesight"]
CMD ["serve"]
ARG SERVICE
ENV PATH=/app/bin:$PATH HOME=/tmp PAGESIGHT_HOST=0.0.0.0 PAGESIGHT_SERVICE=${SERVICE}
COPY --from=dependencies /app /app
COPY --from=package /app /app
