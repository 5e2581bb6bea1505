# Declaring tests. A test's name is its part and its file: core.reader, verify.shards.

if(BUILD_TESTING)
  enable_testing()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
endif()

# permgame_unit_test(PART NAME [LIBRARY...]): the cmocka program NAME_test.c.
function(permgame_unit_test part name)
  set(target test-${part}-${name})
  add_executable(${target} ${name}_test.c)
  target_link_libraries(${target} PRIVATE PkgConfig::CMOCKA ${ARGN})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${part}.${name} COMMAND ${target} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${part}.${name} PROPERTIES TIMEOUT 300)
endfunction()

# permgame_shell_test(PART NAME): the script NAME_test.sh, which sources core/tests/harness.sh.
function(permgame_shell_test part name)
  set(environment BUILD_DIR=${PROJECT_BINARY_DIR} SANITIZE=${PERMGAME_SANITIZE}
      CC=${CMAKE_C_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR})
  add_test(NAME ${part}.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh)
  set_tests_properties(${part}.${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT
    "${environment}")
endfunction()
