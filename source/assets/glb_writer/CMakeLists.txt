find_package(nlohmann_json CONFIG REQUIRED)
target_sources(marshlight_engine PRIVATE
               animation_writer.cpp glb_file.cpp glb_writer.cpp json_text.cpp material_writer.cpp mesh_writer.cpp
               node_writer.cpp special_writer.cpp)
target_link_libraries(marshlight_engine PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# At -O2, GCC leaves the checks of every vertex and index scalar.
set_source_files_properties(glb_file.cpp mesh_writer.cpp TARGET_DIRECTORY marshlight_engine
                            PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
