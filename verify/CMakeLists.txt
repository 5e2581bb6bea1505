file(GLOB sources CONFIGURE_DEPENDS *.c cause/*.c check/*.c finding/*.c folder/*.c plan/*.c report/*.c
     run/*.c slow/*.c suite/*.c)
add_library(permgame-verify-lib STATIC ${sources})
target_include_directories(permgame-verify-lib PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(permgame-verify-lib PUBLIC permgame-json)
permgame_embed(permgame-verify-lib collisions_file collisions.in=plan/collisions.in)

# What scripts/find-collisions runs to write that file.
add_executable(find-collisions EXCLUDE_FROM_ALL ../scripts/find_collisions.c)
target_link_libraries(find-collisions PRIVATE permgame-static permgame-internal)

if(PERMGAME_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()

# verify_programs(TARGET [SOURCE...]): TARGET, and TARGET-mpi where there is MPI. Their names come
# back in `programs`.
function(verify_programs target)
  set(cli ${PROJECT_SOURCE_DIR}/verify/cli)
  set(commands ${cli}/main.c ${cli}/census.c ${cli}/check.c ${cli}/run.c ${cli}/suite.c ${ARGN})
  add_executable(${target} ${commands})
  target_link_libraries(${target} PRIVATE permgame-verify-lib)
  set(programs ${target} PARENT_SCOPE)
  if(PERMGAME_MPI AND MPI_C_FOUND)
    add_executable(${target}-mpi ${commands} ${cli}/cluster_mpi.c)
    target_compile_definitions(${target}-mpi PRIVATE PERMGAME_WITH_MPI)
    target_link_libraries(${target}-mpi PRIVATE permgame-verify-lib MPI::MPI_C)
    set(programs ${target} ${target}-mpi PARENT_SCOPE)
  endif()
endfunction()

verify_programs(permgame-verify)
install(TARGETS ${programs})

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
