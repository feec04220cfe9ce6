# From the repository's root: docker build -f deploy/Dockerfile -t agentsite .
FROM python:3.11-slim AS build
RUN python -m venv /opt/agentsite
WORKDIR /source
COPY requirements.txt requirements-dev.txt ./
RUN /opt/agentsite/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
# As constraints, the development pins install nothing; they fix the versions of the cluster extra.
RUN /opt/agentsite/bin/pip install --no-cache-dir -c requirements-dev.txt ".[cluster]" uv==0.13.15

FROM node:22-bookworm-slim AS node

FROM python:3.11-slim
# The local model's engine links to OpenMP, which the slim image lacks. MCP servers and ACP agents
# are started with uvx or npx, and many of them run git. Tesseract reads scans. The sandbox
# for Python needs libseccomp.
RUN apt-get update && apt-get install --yes --no-install-recommends git libgomp1 libseccomp2 tesseract-ocr \
    && rm -rf /var/lib/apt/lists/*
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm \
    && ln -s ../lib/node_modules/npm/bin/npx-cli.js /usr/local/bin/npx
# /data is also the home, where uvx and npx keep their downloads. /work is for ACP agents.
RUN useradd --uid 10001 --home-dir /data --no-create-home agentsite \
    && install -d -o agentsite -g agentsite -m 0700 /data /work
COPY --from=build /opt/agentsite /opt/agentsite
ENV PATH=/opt/agentsite/bin:$PATH HOME=/data AGENTSITE_DATA_DIR=/data PYTHONUNBUFFERED=1
RUN uvx --version && HOME=/root npx --version && git --version
USER 10001
WORKDIR /data
VOLUME /data /work
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz', timeout=5)"]
CMD ["agentsite", "serve", "--host", "0.0.0.0"]
