# The pages' HTML, styles and scripts become string constants, so that the program needs no files beside it.
file(GLOB assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/report/assets/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
set(constants "")
foreach(asset IN LISTS assets)
  get_filename_component(name ${asset} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${asset} text)
  string(APPEND constants "constexpr std::string_view ${name} = R\"asset(\n${text})asset\";\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/report_assets.h @ONLY
     CONTENT "#pragma once\n#include <string_view>\nnamespace adlda::assets {\n@constants@}\n")
