find_package(cxxopts CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# The tool sees the engine's public headers alone.
add_executable(marshlight
  arguments.cpp commands.cpp flag_values.cpp framing.cpp info_command.cpp json_reports.cpp main.cpp outputs.cpp
  progress.cpp render_command.cpp showcase.cpp stage.cpp terminal.cpp)
target_link_libraries(marshlight PRIVATE Marshlight::Marshlight cxxopts::cxxopts fmt::fmt nlohmann_json::nlohmann_json
                                         Threads::Threads)
# std::regex is slow both to compile and to start.
target_compile_definitions(marshlight PRIVATE CXXOPTS_NO_REGEX MARSHLIGHT_VERSION="${PROJECT_VERSION}")
marshlight_use_utf8(marshlight)
