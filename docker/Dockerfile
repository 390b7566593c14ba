# From the repository's root: docker build -f docker/Dockerfile .
FROM python:3.11-slim AS build
RUN python -m venv /opt/venv
COPY pyproject.toml README.md /source/
COPY migrations /source/migrations
COPY triage /source/triage
COPY worker /source/worker
RUN /opt/venv/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
COPY --from=build /opt/venv /opt/venv
RUN useradd --uid 10001 --create-home triage && install -d -o triage -m 700 /data
USER 10001
ENV PATH=/opt/venv/bin:$PATH TRIAGE_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
ENTRYPOINT ["bcc-triage"]
CMD ["--help"]
