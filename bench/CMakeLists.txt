enable_language(CXX)

add_library(permgame-shim STATIC shim/shim.cc)
set_target_properties(permgame-shim PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(permgame-shim PRIVATE benchmark::benchmark)

# The commit, the compiler and the flags that shape the code, for the context of results.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(options COMPILE_OPTIONS)
list(FILTER options INCLUDE REGEX "^-[fmO]")
string(JOIN " " flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${options})
set(build_info ${CMAKE_CURRENT_BINARY_DIR}/build_info.c)
add_custom_target(permgame-build-info BYPRODUCTS ${build_info} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_info} -DFLAGS=${flags}
          "-DCOMPILER=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/build_info.cmake)

file(GLOB sources CONFIGURE_DEPENDS compare/*.c git/*.c profile/*.c report/*.c results/*.c
     timing/*.c)
add_library(permgame-bench-lib STATIC ${sources} ${build_info})
add_dependencies(permgame-bench-lib permgame-build-info)
target_include_directories(permgame-bench-lib PUBLIC .)
target_compile_definitions(permgame-bench-lib PRIVATE
  BENCHMARK_TIME_HAS_UNIT=$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>)
target_link_libraries(permgame-bench-lib PUBLIC permgame-json
                      PRIVATE permgame-shim)

add_executable(permgame-bench main.c)
target_link_libraries(permgame-bench PRIVATE permgame-bench-lib)
install(TARGETS permgame-bench)

# The same program with faults to order, for the tests and for scripts/calibrate-gate.
add_executable(permgame-bench-planted main.c tests/planted.c)
target_link_libraries(permgame-bench-planted PRIVATE permgame-bench-lib)
target_link_options(permgame-bench-planted PRIVATE
                    LINKER:--wrap=workload_find,--wrap=workload_run,--wrap=session_run
                    LINKER:--wrap=session_continue,--wrap=pg_solver_find,--wrap=pg_pool_run
                    LINKER:--wrap=pg_batch_reserve)
set_target_properties(permgame-bench-planted PROPERTIES OUTPUT_NAME permgame-bench
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/planted)

if(BUILD_TESTING)
  add_subdirectory(tests)
else()
  set_target_properties(permgame-bench-planted PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
