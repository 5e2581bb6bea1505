# Run at every build, so that the commit in benchmark results is never stale. Writes OUTPUT only
# when it changes. A tree without git may name its commit in the environment.
set(commit "$ENV{PERMGAME_COMMIT}")
if(commit STREQUAL "" AND EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git --no-optional-locks rev-parse --verify -q --short=12 HEAD
                  WORKING_DIRECTORY "${SOURCE}"
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks status --porcelain
                  WORKING_DIRECTORY "${SOURCE}" OUTPUT_VARIABLE changes ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks log -1 --no-show-signature --format=%cI
                  WORKING_DIRECTORY "${SOURCE}"
                  OUTPUT_VARIABLE date OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks log -1 --no-show-signature --format=%s
                  WORKING_DIRECTORY "${SOURCE}"
                  OUTPUT_VARIABLE subject OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks rev-list --count HEAD
                  WORKING_DIRECTORY "${SOURCE}"
                  OUTPUT_VARIABLE count OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT commit STREQUAL "" AND NOT changes STREQUAL "")
    string(APPEND commit "-dirty")
  endif()
endif()
if(commit STREQUAL "")
  set(commit unknown)
endif()
foreach(value commit subject COMPILER FLAGS)
  string(REGEX REPLACE "([\\\"?])" "\\\\\\1" ${value} "${${value}}")
endforeach()
file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
const char build_commit[] = "@commit@";
const char build_commit_date[] = "@date@";
const char build_commit_subject[] = "@subject@";
const char build_commit_count[] = "@count@";
const char build_compiler[] = "@COMPILER@";
const char build_flags[] = "@FLAGS@";
]])
