target_sources(marshlight_engine PRIVATE entities.cpp format.cpp level_file.cpp light.cpp looks.cpp scripts.cpp
                                         shapes.cpp sky.cpp stage_baking.cpp)
