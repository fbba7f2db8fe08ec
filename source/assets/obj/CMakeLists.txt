target_sources(marshlight_engine PRIVATE contents.cpp format.cpp material_library.cpp material_table.cpp
                                         piece_parser.cpp)
