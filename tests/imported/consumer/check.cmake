# Installs the build in ENGINE, moves the package, and sees where a program that is built against it finds the importer.
set(scratch "${CMAKE_CURRENT_BINARY_DIR}/an importing consumer")
function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${scratch} COMMAND_ERROR_IS_FATAL ANY)
endfunction()
function(expect program wanted)
  execute_process(COMMAND ${scratch}/${program} ${CMAKE_CURRENT_LIST_DIR}/../models/arm.x
                  WORKING_DIRECTORY ${scratch}/shipped/bin OUTPUT_VARIABLE output)
  if(NOT output MATCHES "${wanted}")
    message(FATAL_ERROR "expected \"${wanted}\" from ${program}, and got: ${output}")
  endif()
endfunction()

file(REMOVE_RECURSE ${scratch})
file(MAKE_DIRECTORY ${scratch})
run(${CMAKE_COMMAND} --install ${ENGINE} --prefix ${scratch}/installed)
file(RENAME ${scratch}/installed ${scratch}/prefix)
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B build -G Ninja -DCMAKE_PREFIX_PATH=${scratch}/prefix)
run(${CMAKE_COMMAND} --build build --parallel 2)
run(${CMAKE_COMMAND} --install build --prefix ${scratch}/shipped)
expect(build/consumer "^loaded")

# Neither the engine's build folder nor the working directory may serve now.
file(REMOVE_RECURSE ${scratch}/prefix)
expect(build/consumer "marshlight_importer, which is neither beside this program nor in .*/prefix/")
expect(shipped/bin/consumer "^loaded")
file(REMOVE_RECURSE ${scratch})
