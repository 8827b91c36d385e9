cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES C)
find_package(OpenAL CONFIG REQUIRED)

add_executable(by_cmake game.c)
target_link_libraries(by_cmake PRIVATE OpenAL::OpenAL)
add_executable(static_by_cmake game.c)
target_link_libraries(static_by_cmake PRIVATE OpenAL::Static)
