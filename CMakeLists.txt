cmake_minimum_required(VERSION 3.18)

file(STRINGS core/include/permgame/permgame.h version REGEX "^#define PG_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(permgame VERSION ${version} LANGUAGES C
        DESCRIPTION "Solvers and checkers for the permutation game")

option(BUILD_TESTING "Build the tests (needs cmocka)" ON)
option(PERMGAME_PROGRAMS "Build the programs (needs popt and jansson), not only the library" ON)
option(PERMGAME_BENCH "Build permgame-bench (needs Google Benchmark and C++)" ON)
option(PERMGAME_MPI "Build the MPI twin of permgame-verify, if MPI is found" ON)
option(PERMGAME_WERROR "Treat warnings as errors" OFF)
set(PERMGAME_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(GNUInstallDirs)
include(scripts/cmake/flags.cmake)
include(scripts/cmake/testing.cmake)

find_package(Threads REQUIRED)
if(PERMGAME_PROGRAMS)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt)
  pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
endif()

add_subdirectory(core)
if(PERMGAME_PROGRAMS)
  add_subdirectory(verify)
  if(PERMGAME_BENCH)
    add_subdirectory(bench)
  endif()
  add_subdirectory(fuzz)
endif()
include(scripts/cmake/install.cmake)
