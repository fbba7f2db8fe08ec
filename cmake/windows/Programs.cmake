if(WIN32)
  enable_language(RC)
endif()

# On Windows, gives a program its arguments in UTF-8, and paths of any length.
function(marshlight_use_utf8 target)
  if(WIN32)
    set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    target_sources(${target} PRIVATE ${folder}/utf8.rc)
    set_source_files_properties(${folder}/utf8.rc PROPERTIES INCLUDE_DIRECTORIES ${folder}
                                                             OBJECT_DEPENDS ${folder}/utf8.manifest)
  endif()
endfunction()
