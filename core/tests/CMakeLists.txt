# Every NAME_test.c and NAME_test.sh here is a test. Those that start with "support" or end in
# ".sh" need the programs.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c *_test.sh)
foreach(file ${tests})
  string(REGEX REPLACE "_test\\.(c|sh)$" "" name ${file})
  if(NOT file MATCHES "^support|\\.sh$")
    permgame_unit_test(core ${name} permgame-static permgame-internal)
  elseif(PERMGAME_PROGRAMS AND file MATCHES "^support_json")
    permgame_unit_test(core ${name} permgame-json)
  elseif(PERMGAME_PROGRAMS AND file MATCHES "\\.c$")
    permgame_unit_test(core ${name} permgame-support)
  elseif(PERMGAME_PROGRAMS)
    permgame_shell_test(core ${name})
  endif()
endforeach()

if(PERMGAME_PROGRAMS)
  # A test for each language's sample, so that ctest names those that it skips.
  add_executable(test-core-languages languages.c)
  target_link_libraries(test-core-languages PRIVATE PkgConfig::CMOCKA permgame-support)
  set_target_properties(test-core-languages PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  file(GLOB samples CONFIGURE_DEPENDS solutions/template.*)
  foreach(sample ${samples})
    string(REGEX REPLACE "^.*[.]" "" extension ${sample})
    set(label "")
    if(extension MATCHES "^(cs|kt)$")
      set(label slow-toolchain)
    endif()
    if(label AND PERMGAME_SANITIZE)
      continue()
    endif()
    add_test(NAME core.language.${extension} COMMAND test-core-languages ${extension}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(core.language.${extension} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
                         LABELS "${label}")
  endforeach()

  # Never built: it tells clang-tidy how these files are compiled.
  file(GLOB linted CONFIGURE_DEPENDS solutions/*.c)
  add_library(test-core-solutions OBJECT EXCLUDE_FROM_ALL ${linted})
  target_link_libraries(test-core-solutions PRIVATE permgame)
endif()
