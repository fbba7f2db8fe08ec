cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

find_package(Marshlight 0.1 REQUIRED)
# The program reaches the engine only through a library of its own.
add_library(viewer STATIC main.cpp)
target_link_libraries(viewer PRIVATE Marshlight::Marshlight)
file(TOUCH ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
add_executable(consumer ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(consumer PRIVATE viewer)

install(TARGETS consumer)
install(PROGRAMS $<TARGET_FILE:marshlight_importer> TYPE BIN)
