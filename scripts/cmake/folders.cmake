# Adds the sources of each folder to `target`. A folder is compiled as one unit, which makes a build and a
# lint several times as quick. Highway kernels stay apart, since they include themselves, and so do the
# build's name, which every edit changes, the Parquet reader, which the tests build again, and the thread pool,
# which a benchmark replaces.
# A file that ends in main.cpp is a program of its own.
function(adlda_add_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ADLDA_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
    target_sources(${target} PRIVATE ${sources})
    foreach(source IN LISTS sources)
      file(STRINGS ${source} is_kernel REGEX "foreach_target")
      get_filename_component(parent ${source} DIRECTORY)
      get_filename_component(group ${parent} NAME)
      if(ADLDA_ONE_UNIT)
        set(group all)
      endif()
      if(NOT is_kernel AND NOT source MATCHES "/(build_name|parquet|thread_pool)\\.cpp$")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
      elseif(ADLDA_FUZZ AND is_kernel) # No parser calls a kernel, and clang takes over ten minutes to instrument them.
        set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
      endif()
    endforeach()
  endforeach()
endfunction()
