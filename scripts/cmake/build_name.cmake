# Writes OUT, a header with the version and a hash of the sources under ROOT and of TOOLS.
file(GLOB_RECURSE sources ${ROOT}/src/* ${ROOT}/include/* ${ROOT}/mpi/*)
list(FILTER sources EXCLUDE REGEX "/src/python/(adlda/|[a-z]+\\.(h|cpp)$)") # No rank runs it.
set(hashes "${TOOLS}")
foreach(source IN LISTS sources)
  file(SHA1 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 hash "${hashes}")
string(SUBSTRING ${hash} 0 12 hash)
file(CONFIGURE OUTPUT ${OUT} CONTENT "#pragma once\n#define ADLDA_VERSION \"${VERSION}\"\n#define ADLDA_BUILD_HASH \"${hash}\"\n")
file(TOUCH ${OUT}.stamp)
