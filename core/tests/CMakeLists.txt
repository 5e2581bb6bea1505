# Every NAME_test.c and NAME_test.sh here is a test. Those that start with "support" or end in
# ".sh" need the programs.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c *_test.sh)
foreach(file ${tests})
  string(REGEX REPLACE "_test\\.(c|sh)$" "" name ${file})
  if(NOT file MATCHES "^support|\\.sh$")
    permgame_unit_test(core ${name} permgame permgame-internal)
  elseif(PERMGAME_PROGRAMS AND file MATCHES "\\.c$")
    permgame_unit_test(core ${name} permgame-support)
  elseif(PERMGAME_PROGRAMS)
    permgame_shell_test(core ${name})
  endif()
endforeach()
