# A game that finds OpenAL, or fetches it from the git URL in FETCH.
cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

if(FETCH)
  include(FetchContent)
  FetchContent_Declare(OpenAL GIT_REPOSITORY "${FETCH}" GIT_TAG HEAD)
  FetchContent_MakeAvailable(OpenAL)
  install(IMPORTED_RUNTIME_ARTIFACTS OpenAL::OpenAL LIBRARY DESTINATION lib)
else()
  find_package(OpenAL ${FIND} REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE OpenAL::OpenAL ${CMAKE_DL_LIBS})
set_target_properties(game PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS game)

if(TARGET OpenAL::Static)
  add_executable(static_game game.cpp)
  target_link_libraries(static_game PRIVATE OpenAL::Static ${CMAKE_DL_LIBS})
  install(TARGETS static_game)
endif()
