cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES CXX)

find_package(Marshlight 0.1 REQUIRED COMPONENTS ShaderCompiler)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE Marshlight::ShaderCompiler)
marshlight_compile_shaders(consumer swap-colors.glsl)
