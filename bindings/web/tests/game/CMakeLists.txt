# A game's own build, which knows nothing of Ferral.
cmake_minimum_required(VERSION 3.16)
project(game C)
find_package(OpenAL REQUIRED)
add_executable(game game.c)
target_include_directories(game PRIVATE ${OPENAL_INCLUDE_DIR})
target_link_libraries(game ${OPENAL_LIBRARY})
