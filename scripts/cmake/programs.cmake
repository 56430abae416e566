find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

# Ranks compare this hash, so it covers all that can make two builds compute differently.
file(GLOB_RECURSE hashed_sources CONFIGURE_DEPENDS src/* include/* mpi/*)
list(FILTER hashed_sources EXCLUDE REGEX "/src/python/(adlda/|[a-z]+\\.(h|cpp)$)")
set(build_name_header ${PROJECT_BINARY_DIR}/generated/build_name.h)
add_custom_command(
  OUTPUT ${build_name_header}.stamp
  BYPRODUCTS ${build_name_header}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUT=${build_name_header} -DVERSION=${PROJECT_VERSION}
          "-DTOOLS=${CMAKE_CXX_COMPILER_VERSION} $<CONFIG> ${CMAKE_CXX_FLAGS}"
          -P ${PROJECT_SOURCE_DIR}/scripts/cmake/build_name.cmake
  DEPENDS ${hashed_sources}
  VERBATIM)

add_library(adlda_mpi STATIC mpi/mpi_world.cpp)
target_include_directories(adlda_mpi PUBLIC mpi)
target_link_libraries(adlda_mpi PUBLIC adlda_internal PRIVATE MPI::MPI_CXX)

add_library(adlda_cli STATIC ${build_name_header}.stamp)
adlda_add_folders(adlda_cli src/cli)
target_link_libraries(adlda_cli PUBLIC adlda_mpi Boost::program_options PRIVATE absl::strings)

add_executable(adlda src/cli/main.cpp)
target_link_libraries(adlda PRIVATE adlda_cli)

add_library(adlda_compat STATIC)
adlda_add_folders(adlda_compat src/compat)
target_link_libraries(adlda_compat PUBLIC adlda_cli)

foreach(program lda mpi_lda infer vw)
  add_executable(adlda_${program} src/compat/${program}_main.cpp)
  target_link_libraries(adlda_${program} PRIVATE adlda_compat)
  set_target_properties(adlda_${program} PROPERTIES OUTPUT_NAME ${program} RUNTIME_OUTPUT_DIRECTORY compat)
  list(APPEND adlda_drop_ins adlda_${program})
endforeach()
