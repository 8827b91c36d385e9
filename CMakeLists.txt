# For FetchContent and add_subdirectory: builds the library with cargo, and gives OpenAL::OpenAL and OpenAL::Static.
cmake_minimum_required(VERSION 3.18)
project(Ferral LANGUAGES C)

set(FERRAL_PROFILE release CACHE STRING "The Cargo profile, whatever the build type: unoptimised mixing is too slow")
set(FERRAL_TARGET "" CACHE STRING "The Rust target, if it is not the one that the C compiler suggests")
find_program(FERRAL_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT FERRAL_CARGO)
  message(FATAL_ERROR "Ferral is built with cargo, which was not found. Install Rust, or set FERRAL_CARGO.")
endif()
include(packaging/cmake/FerralTargets.cmake)
include(packaging/RustTarget.cmake)

set(builds "$ENV{CARGO_TARGET_DIR}")
if(NOT builds)
  set(builds "${PROJECT_BINARY_DIR}/cargo")
endif()
set(arguments build --locked --lib --profile ${FERRAL_PROFILE} --target-dir "${builds}")
set(environment "")
ferral_foreign_target(target)
if(target)
  list(APPEND arguments --target ${target})
  string(APPEND builds /${target})
  if(NOT MSVC)
    string(MAKE_C_IDENTIFIER CARGO_TARGET_${target}_LINKER linker)
    string(TOUPPER ${linker} linker)
    set(environment "${linker}=${CMAKE_C_COMPILER}" PKG_CONFIG_ALLOW_CROSS=1)
  endif()
endif()
string(REGEX REPLACE "^dev$" debug profile_folder ${FERRAL_PROFILE})

# Cargo's names for the libraries, beside those that they are known by.
if(MSVC)
  # This import library names the DLL as cargo does.
  set(ferral_shared openal.dll)
  set(ferral_static openal.lib)
  set(built openal.dll openal.lib openal.dll.lib)
elseif(WIN32)
  set(built openal.dll libopenal.a libopenal.dll.a)
else()
  set(built libopenal${CMAKE_SHARED_LIBRARY_SUFFIX} libopenal.a)
endif()
set(known ${ferral_shared} ${ferral_static} ${ferral_import})

set(copying "")
foreach(from to IN ZIP_LISTS built known)
  list(APPEND copying COMMAND "${CMAKE_COMMAND}" -E copy_if_different
    "${builds}/${profile_folder}/${from}" "${PROJECT_BINARY_DIR}/${to}")
endforeach()
add_custom_target(ferral_library ALL
  COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${FERRAL_CARGO}" ${arguments}
  ${copying}
  BYPRODUCTS ${known}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

add_library(OpenAL::OpenAL SHARED IMPORTED GLOBAL)
add_library(OpenAL::Static STATIC IMPORTED GLOBAL)
foreach(library OpenAL::OpenAL OpenAL::Static)
  ferral_describe(${library} "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}" "${PROJECT_BINARY_DIR}")
  add_dependencies(${library} ferral_library)
endforeach()
# Projects that fetched OpenAL Soft link to this name.
add_library(OpenAL ALIAS OpenAL::OpenAL)
