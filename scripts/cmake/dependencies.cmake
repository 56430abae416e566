# The library's dependencies. The installed package's configuration includes this file too.
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS serialization)
find_package(fmt 9 REQUIRED)
find_package(hwy REQUIRED)
find_package(simdjson REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(SQLite3 3.37 REQUIRED)

# Not every system has a CMake package for these, or the same target in it.
foreach(name zstd xxhash yaml-cpp)
  find_library(ADLDA_${name}_LIBRARY ${name} REQUIRED)
  find_path(ADLDA_${name}_HEADERS NAMES ${name}.h ${name}/yaml.h REQUIRED)
  if(NOT TARGET adlda::${name})
    add_library(adlda::${name} UNKNOWN IMPORTED)
    set_target_properties(adlda::${name} PROPERTIES IMPORTED_LOCATION ${ADLDA_${name}_LIBRARY}
                                                    INTERFACE_INCLUDE_DIRECTORIES ${ADLDA_${name}_HEADERS})
  endif()
endforeach()

# CMake 4.3 renamed this target, and warns of the old name.
set(adlda_sqlite SQLite::SQLite3)
if(TARGET SQLite3::SQLite3)
  set(adlda_sqlite SQLite3::SQLite3)
endif()

set(adlda_dependencies Threads::Threads Boost::serialization fmt::fmt hwy::hwy simdjson::simdjson
                       nlohmann_json::nlohmann_json ICU::i18n ICU::uc ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA adlda::zstd
                       adlda::xxhash adlda::yaml-cpp LibXml2::LibXml2 absl::strings absl::time
                       ${adlda_sqlite})

# Optional, since Debian 12 lacks it. -DCMAKE_DISABLE_FIND_PACKAGE_Parquet=ON leaves it out.
find_package(Parquet CONFIG QUIET)
if(Parquet_FOUND)
  list(APPEND adlda_dependencies Parquet::parquet_shared)
endif()
