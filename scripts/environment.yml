# All that building and testing needs, from conda-forge: for people without root, or not on Debian 12.
name: adlda
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - make
  - openmpi>=5
  - libboost-devel
  - libhwy
  - icu
  - zlib
  - bzip2
  - liblzma-devel
  - zstd
  - simdjson
  - nlohmann_json
  - xxhash
  - fmt>=12
  - libxml2-devel
  - libabseil
  - yaml-cpp
  - libsqlite
  - libparquet>=21
  - jieba=0.42.1
  # For the tests.
  - catch2>=3
  - python=3.12
  - time
