FROM debian:bookworm-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
      g++ make cmake libopenmpi-dev openmpi-bin libboost-program-options-dev libboost-serialization-dev \
      libhwy-dev libicu-dev zlib1g-dev libbz2-dev liblzma-dev libzstd-dev libsimdjson-dev nlohmann-json3-dev \
      libxxhash-dev libfmt-dev libxml2-dev libabsl-dev libyaml-cpp-dev libsqlite3-dev python3-jieba dict-foldoc
WORKDIR /source
COPY CMakeLists.txt ./
COPY scripts scripts
COPY include include
COPY mpi mpi
COPY src src
RUN cmake -S . -B build && cmake --build build --target adlda --parallel "$(nproc)" && scripts/foldoc.sh >foldoc.txt \
    && cmake --install build --component notices --prefix /notices \
    && cp /usr/share/doc/dict-foldoc/copyright /notices/share/doc/adlda/notices/foldoc.txt

FROM debian:bookworm-slim
# Installing the ssh server makes host keys, which must not be in an image.
RUN apt-get update && apt-get install -y --no-install-recommends \
      openmpi-bin openssh-server openssh-client libboost-program-options1.74.0 libboost-serialization1.74.0 \
      libhwy1 libicu72 libsimdjson14 libxxhash0 libfmt9 libxml2 libabsl20220623 libyaml-cpp0.7 libsqlite3-0 tzdata \
    && rm -rf /var/lib/apt/lists/* /etc/ssh/ssh_host_* \
    && useradd --create-home --uid 1000 --shell /bin/bash adlda \
    && install -d -o adlda -g adlda /results && install -d -o adlda -g adlda -m 700 /keys
COPY --from=build /source/build/adlda /usr/local/bin/
COPY --from=build /source/foldoc.txt /usr/local/share/adlda/
COPY --from=build /notices /usr/local
COPY docker/keys.sh docker/head.sh docker/worker.sh /usr/local/lib/adlda/
USER adlda
WORKDIR /results
CMD ["adlda", "--help"]
