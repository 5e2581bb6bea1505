# The verify program with planted solvers. Called `permgame`, it runs its own replay commands.
verify_programs(planted planted.c)
foreach(program ${programs})
  string(REPLACE planted-mpi permgame-verify-mpi name ${program})
  string(REPLACE planted permgame name ${name})
  set_target_properties(${program} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/planted)
  target_link_options(${program} PRIVATE LINKER:--wrap=pg_solver_find,--wrap=pg_slice_solve
                      LINKER:--wrap=session_run,--wrap=pg_winning_moves
                      LINKER:--wrap=pg_solver_count,--wrap=pg_solver_at,--wrap=pg_solve_valid)
endforeach()

# It stands for a user's program, so it is built without the sanitizers.
add_executable(solution solution.c)
set_target_properties(solution PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_options(solution PRIVATE -fno-sanitize=all)
target_link_options(solution PRIVATE -fno-sanitize=all)

foreach(name ranks hard_cases suite_files shrink facts plan limits batches)
  permgame_unit_test(verify ${name} permgame-verify-lib)
endforeach()
foreach(name solvers survival plugins released programs machine folder several_files faults
        sweeps wrong cause run raw slowest suite documents variants)
  permgame_shell_test(verify ${name})
endforeach()
if(TARGET planted-mpi)
  permgame_shell_test(verify mpi)
endif()
