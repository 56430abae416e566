find_package(Catch2 REQUIRED)

add_library(test_support STATIC support/fixtures.cpp)
target_include_directories(test_support PUBLIC .)
if(Catch2_VERSION VERSION_LESS 3)
  target_sources(test_support PRIVATE support/catch_main.cpp)
  set_source_files_properties(support/catch_main.cpp PROPERTIES COMPILE_OPTIONS -O0) # It only takes long to compile.
  target_link_libraries(test_support PUBLIC adlda_internal Catch2::Catch2)
else()
  target_link_libraries(test_support PUBLIC adlda_internal Catch2::Catch2WithMain)
endif()

set(unit_folders base io text corpus counts gibbs cvb0 mixture model variational recommend train run api)
add_executable(unit_tests)
adlda_add_folders(unit_tests ${unit_folders})
target_link_libraries(unit_tests PRIVATE test_support)
foreach(tag IN LISTS unit_folders ITEMS draws)
  add_test(NAME ${tag} COMMAND unit_tests "[${tag}]")
  set_tests_properties(${tag} PROPERTIES FAIL_REGULAR_EXPRESSION "No tests ran")
endforeach()

if(NOT ADLDA_PROGRAMS)
  return()
endif()

add_executable(mpi_tests mpi/mpi_world_test.cpp)
target_link_libraries(mpi_tests PRIVATE test_support adlda_mpi)
# Catch2 3 would shuffle the tests, and differently on each rank.
add_test(NAME mpi COMMAND mpirun --allow-run-as-root --oversubscribe -np 3 $<TARGET_FILE:mpi_tests> --order decl)
set_tests_properties(mpi PROPERTIES TIMEOUT 300)

# The Python tests run these.
add_library(faults MODULE support/faults.cpp)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
add_executable(variational_probe variational/probe_main.cpp)
target_link_libraries(variational_probe PRIVATE adlda_internal)

# Debian 12 has no Arrow, but pyarrow's wheel holds its headers and libraries. The reader that is built with them takes
# the place of the library's in a second program.
if(ADLDA_PYTHON AND NOT Parquet_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import pyarrow; print(pyarrow.__path__[0], end='')"
                  OUTPUT_VARIABLE pyarrow ERROR_QUIET)
endif()
if(pyarrow)
  file(GLOB arrow_libraries ${pyarrow}/libarrow.so.* ${pyarrow}/libparquet.so.*)
  add_executable(adlda_with_arrow ../src/cli/main.cpp ../src/records/formats/parquet.cpp)
  target_compile_definitions(adlda_with_arrow PRIVATE ADLDA_WITH_ARROW)
  target_include_directories(adlda_with_arrow SYSTEM PRIVATE ${pyarrow}/include)
  # pyarrow exports a simdjson of its own, so ours must come first. CMake would move a target behind it.
  target_link_libraries(adlda_with_arrow PRIVATE adlda_cli $<TARGET_FILE:simdjson::simdjson> ${arrow_libraries})
  target_link_options(adlda_with_arrow PRIVATE LINKER:--no-as-needed)
endif()

add_executable(sweep_benchmark ../benchmarks/sweep_main.cpp)
target_link_libraries(sweep_benchmark PRIVATE adlda_internal)

# Builds the first C++ example of a page as a program.
function(adlda_add_example name page)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  string(REGEX MATCH "```cpp\n([^`]*)```" found "${text}")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "@CMAKE_MATCH_1@" @ONLY)
  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE adlda::adlda)
endfunction()
adlda_add_example(readme_example ../README.md)
adlda_add_example(manual_example ../docs/cpp.md)
