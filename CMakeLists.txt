cmake_minimum_required(VERSION 3.25)
project(adlda VERSION 2.0.0 DESCRIPTION "LDA topic models on one core or an MPI cluster" LANGUAGES C CXX)

option(ADLDA_PROGRAMS "Build the programs, which need Open MPI" ${PROJECT_IS_TOP_LEVEL})
option(ADLDA_PYTHON "Build the Python package, which needs nanobind" OFF)
option(ADLDA_TESTS "Build the tests" OFF)
option(ADLDA_FUZZ "Build the libFuzzer target, with clang" OFF)
option(ADLDA_UNITY "Compile each folder as one unit" ON)
option(ADLDA_ONE_UNIT "Compile each target as one unit, which is least work but uses few cores" OFF)
option(ADLDA_WERROR "Treat compiler warnings as errors" OFF)
set(ADLDA_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow -Wno-psabi $<$<BOOL:${ADLDA_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wno-restrict) # GCC 12 sees overlaps inside std::string where there are none (its bug 105329).
endif()
if(ADLDA_SANITIZE)
  add_compile_options(-fsanitize=${ADLDA_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${ADLDA_SANITIZE})
endif()

include(GNUInstallDirs)
if(ADLDA_PYTHON)
  include(scripts/cmake/python_needs.cmake)
endif()
include(scripts/cmake/dependencies.cmake)
include(scripts/cmake/folders.cmake)
include(scripts/cmake/assets.cmake)
include(scripts/cmake/option_names.cmake)
include(scripts/cmake/word_list.cmake)
include(scripts/cmake/notices.cmake)

add_library(adlda_library STATIC)
add_library(adlda::adlda ALIAS adlda_library)
set_target_properties(adlda_library PROPERTIES OUTPUT_NAME adlda EXPORT_NAME adlda POSITION_INDEPENDENT_CODE ON)
adlda_add_folders(adlda_library src/base src/options src/io src/records src/text src/logs src/corpus src/tagger src/model src/counts src/gibbs
                  src/cvb0 src/variational src/mixture src/analysis src/evaluate src/categories src/recommend src/trends src/report src/update src/train src/run
                  src/jobs src/api)
# Only some processors fuse a multiplication with an addition, which rounds differently. Inference must not depend on that.
file(GLOB cvb0_sources src/cvb0/*.cpp)
set_property(SOURCE ${cvb0_sources} APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off)
target_include_directories(adlda_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}> PRIVATE src ${PROJECT_BINARY_DIR}/generated)
target_compile_features(adlda_library PUBLIC cxx_std_20)
# Under -O2 the sampler takes 40% longer, and an outside project may have set no build type at all.
target_compile_options(adlda_library PRIVATE -fno-semantic-interposition
                       $<$<OR:$<CONFIG:>,$<CONFIG:RelWithDebInfo>>:-O3>)
# Highway would also build kernels for instruction sets that --simd has no name for: those past AVX-512 have the bits
# below its own. The kernels need vectors of a fixed size, which SVE and RVV lack.
target_compile_definitions(adlda_library PRIVATE
                           "HWY_DISABLED_TARGETS=((HWY_AVX3-1)|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_compile_definitions(adlda_library PRIVATE $<$<BOOL:${Parquet_FOUND}>:ADLDA_WITH_ARROW>)
target_link_libraries(adlda_library PRIVATE ${adlda_dependencies})

# What the programs and the tests need to reach the library's internal headers.
add_library(adlda_internal INTERFACE)
target_include_directories(adlda_internal INTERFACE src ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(adlda_internal INTERFACE adlda_library fmt::fmt nlohmann_json::nlohmann_json)

if(ADLDA_PROGRAMS)
  include(scripts/cmake/programs.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL AND EXISTS ${PROJECT_SOURCE_DIR}/benchmarks) # Images and source packages leave that folder out.
  add_executable(breadth_benchmark EXCLUDE_FROM_ALL benchmarks/breadth_main.cpp)
  target_link_libraries(breadth_benchmark PRIVATE adlda::adlda)
  if(ADLDA_PROGRAMS)
    add_executable(adlda_timed EXCLUDE_FROM_ALL src/cli/main.cpp benchmarks/rig/steps.cpp benchmarks/rig/timed_pool.cpp)
    target_link_libraries(adlda_timed PRIVATE adlda_cli MPI::MPI_CXX)
  endif()
endif()
if(ADLDA_PYTHON)
  include(scripts/cmake/python.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(scripts/cmake/install.cmake)
endif()
if(ADLDA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ADLDA_FUZZ)
  add_executable(fuzz_parsers tests/fuzz/fuzz_parsers.cpp src/compat/line_warnings.cpp src/compat/plda_corpus.cpp
                              src/compat/vw_examples.cpp)
  target_link_libraries(fuzz_parsers PRIVATE adlda_internal -fsanitize=fuzzer)
endif()
