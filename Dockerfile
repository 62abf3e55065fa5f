# Any Debian-like image with Python 3.11 or later will do. The tag follows the patch releases.
ARG BASE=python:3.15-slim-trixie

FROM ${BASE} AS build
RUN python3 -m venv /opt/threerows
WORKDIR /src
COPY requirements/run.txt .
# py-rattler only fetches a Redis for `serve` to run by itself, and a container is given one.
RUN grep -v '^py-rattler==' run.txt > image.txt \
    && /opt/threerows/bin/pip install --no-cache-dir --no-deps --requirement image.txt
COPY . .
RUN /opt/threerows/bin/pip install --no-cache-dir --no-deps .

FROM ${BASE}
RUN useradd --uid 10001 --create-home threerows
COPY --from=build /opt/threerows /opt/threerows
ENV PATH=/opt/threerows/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    THREEROWS_HOST=0.0.0.0
# Python's images ship the standard library uncompiled, and the server's user could not cache what it compiles.
RUN python -c "import threerows_cli.ops.serve, threerows_api.serving.serve"
USER 10001
WORKDIR /home/threerows
EXPOSE 8000
# Docker passes its own proxy settings to every container, and the check must not follow them.
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["python", "-c", \
    "import os, urllib.request as r; \
    r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:%s/readyz' % os.getenv('THREEROWS_PORT', 8000))"]
ENTRYPOINT ["threerows"]
CMD ["serve"]
