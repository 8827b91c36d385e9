# The imported targets, for an installed Ferral and for one that is built as part of a project.

# Sets ferral_shared, ferral_static and, on Windows, ferral_import to the names that the libraries are known by.
if(WIN32)
  set(ferral_shared OpenAL32.dll)
  set(ferral_static libOpenAL32.a)
  if(MSVC)
    set(ferral_import OpenAL32.lib)
  else()
    set(ferral_import libOpenAL32.dll.a)
  endif()
elseif(APPLE)
  set(ferral_shared libopenal.1.dylib)
  set(ferral_static libopenal.a)
else()
  set(ferral_shared libopenal.so.1)
  set(ferral_static libopenal.a)
endif()

# Completes an imported library, shared or static, whose files are in the given folders.
function(ferral_describe target includes libraries shared_folder)
  set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${includes};${includes}/AL")
  get_target_property(type ${target} TYPE)
  if(type STREQUAL SHARED_LIBRARY)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${shared_folder}/${ferral_shared}")
    if(WIN32)
      set_target_properties(${target} PROPERTIES IMPORTED_IMPLIB "${libraries}/${ferral_import}")
    elseif(APPLE)
      set_target_properties(${target} PROPERTIES IMPORTED_SONAME @rpath/${ferral_shared})
    else()
      set_target_properties(${target} PROPERTIES IMPORTED_SONAME ${ferral_shared})
    endif()
    return()
  endif()

  if(WIN32)
    set(needed avrt ole32 ntdll userenv ws2_32 dbghelp)
  elseif(APPLE)
    set(needed "-framework AudioToolbox" "-framework CoreAudio" "-framework Foundation")
  else()
    set(needed m dl pthread)
  endif()
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${libraries}/${ferral_static}"
    INTERFACE_COMPILE_DEFINITIONS AL_LIBTYPE_STATIC
    INTERFACE_LINK_LIBRARIES "${needed}")
endfunction()
