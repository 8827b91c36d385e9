# Projects ask for versions of OpenAL Soft, so this is the one whose API Ferral has. openal.pc takes it from here.
set(PACKAGE_VERSION 1.25.2)

if(PACKAGE_FIND_VERSION VERSION_LESS_EQUAL PACKAGE_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_FIND_VERSION VERSION_EQUAL PACKAGE_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
