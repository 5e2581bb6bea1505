# The headers that the parts of the project share among themselves; none is installed.
add_library(permgame-internal INTERFACE)
target_include_directories(permgame-internal INTERFACE . include)

file(GLOB library_sources CONFIGURE_DEPENDS game/*.c io/*.c pool/*.c solvers/*.c system/*.c)
add_library(permgame-objects OBJECT ${library_sources})
set(object_libraries permgame-objects)
set(library_objects "")

# Each source in solvers/vector is compiled once for every width that the architecture has.
set(widths 64)
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
  list(APPEND widths 128 256 512)
  set(flags_256 -mavx2)
  # Keep these the same as what system/cpu.c asks the processor for.
  set(flags_512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vbmi2 -mbmi -mbmi2)
elseif(CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  list(APPEND widths 128)
endif()
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS solvers/vector/*.c)
foreach(width ${widths})
  add_library(permgame-kernels-${width} OBJECT ${kernel_sources})
  target_compile_definitions(permgame-kernels-${width} PRIVATE VECTOR_BITS=${width})
  target_compile_options(permgame-kernels-${width} PRIVATE ${flags_${width}})
  list(APPEND object_libraries permgame-kernels-${width})
endforeach()

foreach(library ${object_libraries})
  target_link_libraries(${library} PRIVATE permgame-internal Threads::Threads)
  list(APPEND library_objects $<TARGET_OBJECTS:${library}>)
endforeach()

add_library(permgame ${library_objects})
add_library(permgame::permgame ALIAS permgame)
target_include_directories(permgame PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(permgame PUBLIC Threads::Threads)

# Our programs and tests call what the shared library hides, so they link permgame-static.
if(BUILD_SHARED_LIBS)
  set_target_properties(${object_libraries} PROPERTIES C_VISIBILITY_PRESET hidden)
  # Raise SOVERSION when a struct of permgame.h changes its size or its layout.
  set_target_properties(permgame PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
  add_library(permgame-static STATIC EXCLUDE_FROM_ALL ${library_objects})
  set_target_properties(permgame-static PROPERTIES OUTPUT_NAME permgame)
  target_link_libraries(permgame-static PUBLIC Threads::Threads)
else()
  add_library(permgame-static ALIAS permgame)
endif()

if(PERMGAME_PROGRAMS)
  file(GLOB support_sources CONFIGURE_DEPENDS document/*.c judge/*.c process/*.c subject/*.c
       subject/languages/*.c support/*.c text/*.c)
  list(FILTER support_sources EXCLUDE REGEX "/json[^/]*$")
  add_library(permgame-support STATIC ${support_sources})
  target_link_libraries(permgame-support PUBLIC permgame-static permgame-internal m
                        PRIVATE PkgConfig::POPT ${CMAKE_DL_LIBS})

  include(../scripts/cmake/embed.cmake)
  file(GLOB_RECURSE drivers CONFIGURE_DEPENDS
       RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/subject/drivers subject/drivers/*)
  list(TRANSFORM drivers REPLACE "^(.+)$" "\\1=subject/drivers/\\1")
  permgame_embed(permgame-support driver_files ${drivers}
                 permgame/permgame.h=include/permgame/permgame.h)
  permgame_embed(permgame-support page_style page.css=document/page.css)

  # Linked apart, so that `permgame solve` loads no JSON library.
  file(GLOB json_sources CONFIGURE_DEPENDS text/json*.c report/*.c)
  add_library(permgame-json STATIC ${json_sources})
  target_link_libraries(permgame-json PUBLIC permgame-support PkgConfig::JANSSON)

  file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
  add_executable(permgame-cli ${cli_sources})
  set_target_properties(permgame-cli PROPERTIES OUTPUT_NAME permgame)
  target_link_libraries(permgame-cli PRIVATE permgame-support)
  install(TARGETS permgame-cli)
endif()

# Needs no test library, so that scripts/test-emulated can cross-compile it.
if(top_level)
  add_executable(permgame-selfcheck EXCLUDE_FROM_ALL tests/selfcheck.c)
  target_link_libraries(permgame-selfcheck PRIVATE permgame-static permgame-internal)
  set_target_properties(permgame-selfcheck PROPERTIES OUTPUT_NAME selfcheck
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
