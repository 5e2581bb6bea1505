# How every target of the project is compiled.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wwrite-strings>"
  # Rows of a table leave out the fields that they do not need.
  -Wno-missing-field-initializers
  # Otherwise moving unchanged code by a few bytes shifts its time by up to a fifth.
  -falign-functions=64
  # Nobody replaces our functions at load time, so they may be inlined in relocatable code.
  -fno-semantic-interposition)

if(PERMGAME_WERROR)
  add_compile_options(-Werror)
endif()

# The usual name for a fuzz build. Here it selects the small values of system/capacity.h.
if(PERMGAME_FUZZ_ENGINE)
  add_compile_definitions(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endif()

if(PERMGAME_SANITIZE)
  add_compile_options(-fsanitize=${PERMGAME_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=${PERMGAME_SANITIZE})
endif()
