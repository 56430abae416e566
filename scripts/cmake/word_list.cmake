# jieba's list of Chinese words is compiled into the library. Stored models rely on this very list, so no other will do.
set(wanted_list 7197c3211ddd98962b036cdf40324d1ea2bfaa12bd028e68faa70111a88e12a8)
set(folders /usr/lib/python3/dist-packages/jieba)
foreach(python ${Python_EXECUTABLE} python3)
  execute_process(COMMAND ${python} -c "import importlib.util as u; print(*u.find_spec('jieba').submodule_search_locations)"
                  OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  list(APPEND folders ${folder})
endforeach()
find_file(word_list dict.txt PATHS ${folders} ${ADLDA_JIEBA} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
if(word_list)
  file(SHA256 ${word_list} found_list)
endif()
if(NOT found_list STREQUAL wanted_list)
  message(FATAL_ERROR "The dict.txt of jieba 0.42.1 is needed. Install python3-jieba, or jieba from conda-forge or PyPI, "
                      "or give its folder as -DADLDA_JIEBA=FOLDER.")
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/word_list_path.h CONTENT "#define ADLDA_WORD_LIST \"@word_list@\"\n")
