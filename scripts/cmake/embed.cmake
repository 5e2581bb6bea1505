# permgame_embed(TARGET SYMBOL NAME=PATH...): gives the target `const embedded_file SYMBOL[]`, which
# holds those files (see core/support/embedded.h). The build runs this file to write the array.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(permgame_embed target symbol)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    list(TRANSFORM ARGN REPLACE "^[^=]+=(.*)$" "\\1" OUTPUT_VARIABLE paths)
    add_custom_command(OUTPUT ${output} DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DSYMBOL=${symbol} -DOUTPUT=${output}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

set(rows "")
foreach(entry ${FILES})
  string(REGEX MATCH "^([^=]+)=(.*)$" entry "${entry}")
  set(name "${CMAKE_MATCH_1}")
  file(READ "${CMAKE_MATCH_2}" hex HEX)
  string(LENGTH "${hex}" digits)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND rows "    {\"${name}\", (const char[]){${bytes} 0}, ${digits} / 2},\n")
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"support/embedded.h\"\n\nconst embedded_file ${SYMBOL}[] = {\n${rows}    {0},\n};\n")
