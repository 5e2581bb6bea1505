# scripts_test.sh is not listed here: it needs clang, and builds for itself.
permgame_shell_test(fuzz command)
if(PERMGAME_BENCH AND NOT PERMGAME_SANITIZE STREQUAL thread)
  permgame_shell_test(fuzz agreement)
  permgame_shell_test(fuzz own_files)
  permgame_shell_test(fuzz manual) # here, for the manual uses every part
  set_tests_properties(fuzz.agreement fuzz.manual PROPERTIES COST 100) # the longest start first
endif()

# scripts/speed links it for itself. Here it only gets the warnings and the linter.
add_library(permgame-bare-harness OBJECT bare_harness.c)
target_link_libraries(permgame-bare-harness PRIVATE permgame-internal)

add_library(permgame-faults OBJECT ../faults/inject.c)
target_include_directories(permgame-faults PUBLIC ${PROJECT_SOURCE_DIR})
foreach(function malloc calloc aligned_alloc realloc strdup free read write fsync rename
        pthread_create pthread_mutex_lock pthread_mutex_unlock)
  target_link_options(permgame-faults INTERFACE LINKER:--wrap=${function})
endforeach()

permgame_unit_test(fuzz library_faults permgame-faults permgame-static permgame-internal)

# faulty_copy(TARGET NAME): the same program as faulty/NAME, in which any call can be made to fail.
function(faulty_copy target name)
  get_target_property(sources ${target} SOURCES)
  get_target_property(libraries ${target} LINK_LIBRARIES)
  add_executable(${target}-faulty ${sources} ../faults/program.c)
  target_link_libraries(${target}-faulty PRIVATE permgame-faults ${libraries} )
  set_target_properties(${target}-faulty PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faulty)
endfunction()

faulty_copy(permgame-cli permgame)
faulty_copy(permgame-verify permgame-verify)
if(NOT PERMGAME_SANITIZE STREQUAL thread) # its hundreds of runs would take minutes
  permgame_shell_test(fuzz program_faults)
endif()
