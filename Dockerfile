FROM python:3.12-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY app app
COPY static static
COPY templates templates
RUN python -m venv /opt/descent-lab && /opt/descent-lab/bin/pip install --no-cache-dir .

FROM python:3.12-slim
COPY --from=build /opt/descent-lab /opt/descent-lab
ENV PATH=/opt/descent-lab/bin:$PATH
RUN useradd --system --uid 10001 lab
USER lab
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health', timeout=5)"]
ENTRYPOINT ["descent-lab", "--host", "0.0.0.0", "--no-browser"]
