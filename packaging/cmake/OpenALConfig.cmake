# Ferral for find_package(OpenAL CONFIG): OpenAL::OpenAL is the shared library, and OpenAL::Static the static one.

# This file may have been found through a link.
get_filename_component(ferral_home "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(ferral_home "${ferral_home}/../.." ABSOLUTE)
include("${ferral_home}/cmake/FerralTargets.cmake")

set(ferral_shared_folder "${ferral_home}")
if(WIN32)
  get_filename_component(ferral_shared_folder "${ferral_home}/../../bin" ABSOLUTE)
endif()

if(NOT TARGET OpenAL::OpenAL)
  add_library(OpenAL::OpenAL SHARED IMPORTED)
  ferral_describe(OpenAL::OpenAL "${ferral_home}/include" "${ferral_home}" "${ferral_shared_folder}")
endif()
if(NOT TARGET OpenAL::Static)
  add_library(OpenAL::Static STATIC IMPORTED)
  ferral_describe(OpenAL::Static "${ferral_home}/include" "${ferral_home}" "")
endif()

# The variables of CMake's own FindOpenAL.
set(OPENAL_FOUND TRUE)
set(OPENAL_INCLUDE_DIR "${ferral_home}/include/AL")
set(OPENAL_LIBRARY OpenAL::OpenAL)
set(OPENAL_VERSION_STRING "${OpenAL_VERSION}")
