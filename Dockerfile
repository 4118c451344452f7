# The dashboard with its data and its compiled search built in. See docs/hosting.md.
FROM python:3.14-slim

# What `knn-dashboard fetch` gets. With --compute, also the model's features of the first rows.
ARG FETCH="cifar10 mnist fashion-mnist clinc150 dinov2 minilm"
ENV KNN_DATA_DIR=/opt/knn/data
ENV NUMBA_CACHE_DIR=/opt/knn/compiled
ENV PATH=/opt/knn/venv/bin:$PATH

COPY . /opt/knn/source
RUN python3.14 -m venv /opt/knn/venv
RUN grep == /opt/knn/source/requirements.txt > /opt/knn/pins.txt
RUN pip install --no-cache-dir --only-binary :all: --constraint /opt/knn/pins.txt /opt/knn/source
RUN python -m knn_core.search.warm_up
RUN if [ -n "$FETCH" ]; then knn-dashboard fetch $FETCH && chmod -R a+rX /opt/knn/data; fi

# This user may write nowhere. Hugging Face Spaces runs every image as the same number.
USER 1000
EXPOSE 8501
ENTRYPOINT ["knn-dashboard", "--server.address", "0.0.0.0", "--server.headless", "true"]
