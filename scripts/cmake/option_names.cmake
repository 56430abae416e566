# Declares each option and group of the table in a header. The header is rewritten only if one is added, removed,
# renamed or given another type, so no other edit of the table recompiles the files that use options.
set(table ${PROJECT_SOURCE_DIR}/src/options/table.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(READ ${table} entries)
string(REGEX MATCHALL "\n(OptionGroup|const Option<[^ ]+>) [a-z0-9_]+" entries "${entries}")
list(TRANSFORM entries REPLACE "\n(.*)" "extern \\1")
list(JOIN entries ";\n" declarations)
file(CONFIGURE OUTPUT generated/options/names.h CONTENT "@declarations@;\n" @ONLY)
