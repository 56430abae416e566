# The Python package. pip installs it; any other build leaves it in python/, ready for PYTHONPATH.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 CONFIG REQUIRED)

# From Python 3.12 on, one module serves all later versions.
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN adlda)
get_target_property(nanobind_library _core LINK_LIBRARIES)
list(FILTER nanobind_library INCLUDE REGEX "^nanobind")
target_compile_options(${nanobind_library} PRIVATE -w) # Our warnings are for our code.
adlda_add_folders(_core src/python)
target_link_libraries(_core PRIVATE adlda_internal)
target_compile_definitions(_core PRIVATE ADLDA_PACKAGE_VERSION="${PROJECT_VERSION}"
                           ADLDA_HAS_ARROW=$<BOOL:${Parquet_FOUND}>)
# The library's symbols must not meet those of another module with the same dependencies.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # For libraries from conda.
  install(TARGETS _core DESTINATION adlda)
  adlda_install_notices(adlda/notices)
  file(GLOB_RECURSE nanobind_notice ${nanobind_ROOT}/../../nanobind-*/LICENSE)
  install(FILES ${nanobind_notice} DESTINATION adlda/notices RENAME nanobind.txt)
  # nanobind's package has the notice of robin_map, which it compiles in, only at the top of the headers.
  file(READ ${nanobind_ROOT}/../ext/robin_map/include/tsl/robin_map.h header)
  string(FIND "${header}" "#ifndef" notice_size)
  string(SUBSTRING "${header}" 0 ${notice_size} notice)
  file(WRITE ${PROJECT_BINARY_DIR}/robin_map.txt "${notice}")
  install(FILES ${PROJECT_BINARY_DIR}/robin_map.txt DESTINATION adlda/notices)
  return()
endif()
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY python/adlda)
file(GLOB_RECURSE package_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/python src/python/adlda/*.py)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python/adlda/serve)
foreach(name IN LISTS package_files)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/python/${name} ${PROJECT_BINARY_DIR}/python/${name} SYMBOLIC)
endforeach()
