cmake_minimum_required(VERSION 3.25)
project(TerminalPort LANGUAGES CXX)

find_package(Marshlight 0.1 REQUIRED)
add_executable(terminal_viewer main.cpp)
target_link_libraries(terminal_viewer PRIVATE Marshlight::Marshlight)
