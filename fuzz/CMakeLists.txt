add_library(permgame-fuzz-games STATIC games.c)
target_include_directories(permgame-fuzz-games PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(permgame-fuzz-games PUBLIC permgame-support)

# `permgame fuzz`. It loads libFuzzer when it runs, and exports its mutator for that to find.
file(GLOB command_sources CONFIGURE_DEPENDS command/*.c)
add_executable(permgame-fuzz ${command_sources})
permgame_embed(permgame-fuzz server_files server.c=command/server/server.c
               channel.h=command/server/channel.h)
permgame_embed(permgame-fuzz dictionary_file parser.dict=dictionaries/parser.dict)
permgame_embed(permgame-fuzz save_counts_file save_counts.h=command/server/save_counts.h)
target_link_libraries(permgame-fuzz PRIVATE permgame-fuzz-games permgame-verify-lib ${CMAKE_DL_LIBS})
set_target_properties(permgame-fuzz PROPERTIES ENABLE_EXPORTS ON)
install(TARGETS permgame-fuzz)

# Every file in targets/ is a program, fuzz-NAME. With an engine it fuzzes; without one it replays
# the files that it is given, which is how the tests run the corpora under any compiler.
if(NOT PERMGAME_FUZZ_ENGINE AND NOT BUILD_TESTING)
  return()
endif()

add_library(permgame-fuzz-lib STATIC target.c mutators.c)
target_link_libraries(permgame-fuzz-lib PUBLIC permgame-fuzz-games permgame-json)
add_library(permgame-fuzz-entry OBJECT entry.c) # an engine may be linked after our archives
target_link_libraries(permgame-fuzz-entry PRIVATE permgame-fuzz-lib)

if(PERMGAME_FUZZ_ENGINE)
  enable_language(CXX) # engines need its runtime
else()
  add_library(permgame-fuzz-replay OBJECT replay.c)
  target_link_libraries(permgame-fuzz-replay PRIVATE permgame-fuzz-lib)
endif()

# Tracing comparisons helps to guess the words of a format, but only slows a solver down.
if(PERMGAME_SANITIZE MATCHES fuzzer)
  file(GLOB_RECURSE solver_sources ${PROJECT_SOURCE_DIR}/core/solvers/*.c
       ${PROJECT_SOURCE_DIR}/core/game/*.c)
  set_source_files_properties(${solver_sources} TARGET_DIRECTORY permgame PROPERTIES
                              COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
endif()

# permgame_fuzz_program(NAME SOURCE [LIBRARY...])
function(permgame_fuzz_program name source)
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE permgame-fuzz-entry permgame-fuzz-lib ${ARGN})
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  if(PERMGAME_FUZZ_ENGINE)
    target_link_libraries(fuzz-${name} PRIVATE ${PERMGAME_FUZZ_ENGINE})
    set_target_properties(fuzz-${name} PROPERTIES LINKER_LANGUAGE CXX)
    # Threads would race on the counters of coverage, so here only the target's own file has them.
    if(PERMGAME_SANITIZE STREQUAL thread)
      target_compile_options(fuzz-${name} PRIVATE -fsanitize=fuzzer-no-link)
    endif()
  else()
    target_link_libraries(fuzz-${name} PRIVATE permgame-fuzz-replay)
  endif()
endfunction()

# permgame_fuzz_target(NAME [LIBRARY...]): the program, and the test that replays its corpus.
add_custom_target(fuzzers)
function(permgame_fuzz_target name)
  permgame_fuzz_program(${name} targets/${name}.c ${ARGN})
  add_dependencies(fuzzers fuzz-${name})
  if(BUILD_TESTING)
    file(GLOB corpus CONFIGURE_DEPENDS corpus/${name}/*)
    add_test(NAME fuzz.corpus-${name} COMMAND fuzz-${name} ${corpus})
    set_tests_properties(fuzz.corpus-${name} PROPERTIES TIMEOUT 300)
  endif()
endfunction()

permgame_fuzz_target(parser)
permgame_fuzz_target(solvers)
permgame_fuzz_target(solve)
target_sources(fuzz-solve PRIVATE ../core/cli/solve.c)
permgame_fuzz_target(library)
permgame_fuzz_target(output)
permgame_fuzz_target(facts permgame-verify-lib)
permgame_fuzz_target(shrink permgame-verify-lib)
permgame_fuzz_target(reports permgame-verify-lib)
if(PERMGAME_BENCH)
  permgame_fuzz_target(results permgame-bench-lib)
endif()

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
