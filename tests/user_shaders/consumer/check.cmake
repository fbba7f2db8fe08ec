# Installs the build in ENGINE, moves the package, and builds and runs a program with a shader of its own against it.
set(scratch "${CMAKE_CURRENT_BINARY_DIR}/a consumer")
function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${scratch}/source COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${scratch})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/ DESTINATION ${scratch}/source)
run(${CMAKE_COMMAND} --install ${ENGINE} --prefix ${scratch}/installed)
file(RENAME ${scratch}/installed ${scratch}/prefix)
run(${CMAKE_COMMAND} -S . -B ../build -G Ninja -DCMAKE_PREFIX_PATH=${scratch}/prefix)
run(${CMAKE_COMMAND} --build ../build --parallel 2)
run(${scratch}/build/consumer)

# The build must see that an included file has changed, and stop with the line of the mistake.
file(WRITE ${scratch}/source/order.glsl "#define ORDER brga\nfloat wrong = missing;\n")
execute_process(COMMAND ${CMAKE_COMMAND} --build ${scratch}/build RESULT_VARIABLE result OUTPUT_VARIABLE output)
if(result EQUAL 0 OR NOT output MATCHES "order.glsl:2: 'missing'")
  message(FATAL_ERROR "expected the build to fail at order.glsl:2, and got ${result}: ${output}")
endif()
file(REMOVE_RECURSE ${scratch})
