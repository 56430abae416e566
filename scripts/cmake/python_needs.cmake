# pip's user has no script that installs what is missing, so all of it is named at once.
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
if(NOT Python_FOUND)
  set(missing python3-dev)
endif()
set(headers boost/serialization/version.hpp hwy/highway.h unicode/uchar.h zlib.h bzlib.h lzma.h zstd.h simdjson.h
            nlohmann/json.hpp xxhash.h fmt/format.h libxml2/libxml/HTMLparser.h absl/time/time.h yaml-cpp/yaml.h
            sqlite3.h)
set(packages libboost-serialization-dev libhwy-dev libicu-dev zlib1g-dev libbz2-dev liblzma-dev libzstd-dev
             libsimdjson-dev nlohmann-json3-dev libxxhash-dev libfmt-dev libxml2-dev libabsl-dev libyaml-cpp-dev
             libsqlite3-dev)
foreach(header package IN ZIP_LISTS headers packages)
  find_path(folder_of_${package} ${header} NO_CACHE)
  if(NOT folder_of_${package})
    list(APPEND missing ${package})
  endif()
endforeach()
if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "Building adlda needs packages that are missing. On Debian:\n  sudo apt-get install ${missing}\n"
                      "Elsewhere, make the conda environment of scripts/environment.yml, or install a wheel.")
endif()
