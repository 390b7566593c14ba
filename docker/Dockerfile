# From the repository's root:
#   docker build -f docker/Dockerfile -t bcc-triage .
#   docker build -f docker/Dockerfile -t bcc-triage-gpu --target gpu .
FROM python:3.11-slim AS cpu-build
RUN python -m venv /opt/venv
COPY pyproject.toml README.md /source/
COPY migrations /source/migrations
COPY triage /source/triage
COPY worker /source/worker
# Nothing can be added to a read-only container later, so both images can use S3.
RUN /opt/venv/bin/pip install --no-cache-dir "/source[s3]"

# torch's wheels bring the CUDA libraries, and the host's NVIDIA Container Toolkit brings the driver.
FROM cpu-build AS gpu-build
RUN /opt/venv/bin/pip install --no-cache-dir "/source[gpu,s3]"

FROM python:3.11-slim AS runtime
RUN useradd --uid 10001 --create-home triage && install -d -o triage -m 700 /data
USER 10001
ENV PATH=/opt/venv/bin:$PATH TRIAGE_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
ENTRYPOINT ["bcc-triage"]
CMD ["--help"]

FROM runtime AS gpu
COPY --from=gpu-build /opt/venv /opt/venv

# The last stage is the default target.
FROM runtime AS cpu
COPY --from=cpu-build /opt/venv /opt/venv
