# Build from the repository's root: docker build -f docker/Dockerfile -t bridgegraph .
FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir '/source[cluster]' && rm -r /source \
    && useradd --create-home bridgegraph
USER bridgegraph
ENV OPENBLAS_NUM_THREADS=1
# The spaCy pipelines go into the image, so that a container starts without the network.
RUN python -c "from kg.languages import pipelines as p; [p.locate(n) for n in p.DEFAULT_PIPELINES.values()]"

WORKDIR /data
CMD ["resolve", "--help"]
