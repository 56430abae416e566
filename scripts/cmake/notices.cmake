# Installs the notices of the libraries that are compiled in or bundled, as Debian's packages give them.
function(adlda_install_notices destination)
  execute_process(COMMAND bash -c "source scripts/packages.sh; echo -n \${LIBRARY_PACKAGES[*]} libboost1.74-dev"
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE packages)
  separate_arguments(packages)
  foreach(package IN LISTS packages)
    get_filename_component(notice /usr/share/doc/${package}/copyright REALPATH)
    install(FILES ${notice} DESTINATION ${destination} RENAME ${package}.txt OPTIONAL)
  endforeach()
  # Debian's notices only point to this text.
  install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${destination} OPTIONAL)
endfunction()
