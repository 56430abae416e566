include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/adlda)
install(TARGETS adlda_library EXPORT adlda-targets)
install(DIRECTORY include/adlda TYPE INCLUDE)
install(EXPORT adlda-targets NAMESPACE adlda:: DESTINATION ${config_folder})
write_basic_package_version_file(adlda-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES scripts/cmake/adlda-config.cmake scripts/cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/adlda-config-version.cmake DESTINATION ${config_folder})
if(NOT ADLDA_PROGRAMS)
  return()
endif()

add_custom_command(
  OUTPUT adlda.1 adlda.bash
  COMMAND adlda --man-page > adlda.1
  COMMAND adlda --bash-completion > adlda.bash
  DEPENDS adlda)
add_custom_target(adlda_manual ALL DEPENDS adlda.1 adlda.bash)

install(TARGETS adlda)
install(PROGRAMS scripts/adlda-launch TYPE BIN)
# Off the PATH, since `infer` and `vw` are other programs' names too.
install(TARGETS ${adlda_drop_ins} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/adlda)
install(FILES ${PROJECT_BINARY_DIR}/adlda.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/adlda.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME adlda)
install(FILES README.md CHANGELOG.md hostfile.example TYPE DOC)
install(DIRECTORY docs TYPE DOC)
adlda_install_notices(${CMAKE_INSTALL_DOCDIR}/notices)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "adlda maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Trains topic models by Gibbs sampling or variational Bayes, and puts them to work.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, openssh-client, tzdata")
# What a program that links the library needs.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libboost-serialization-dev, libfmt-dev, libhwy-dev, libsimdjson-dev, libicu-dev, nlohmann-json3-dev, \
zlib1g-dev, libbz2-dev, liblzma-dev, libzstd-dev, libxxhash-dev, libxml2-dev, libabsl-dev, libyaml-cpp-dev, \
libsqlite3-dev")
include(CPack)
