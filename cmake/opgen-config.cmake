# Answers find_package(opgen). The pip package installs this file twice: in its own folder, and in share/cmake/opgen,
# where CMake looks by itself. All else comes from the program that is found, so the two cannot differ in version.

if(CMAKE_VERSION VERSION_LESS 3.21)
  set(opgen_FOUND FALSE)
  set(opgen_NOT_FOUND_MESSAGE "opgen needs CMake 3.21 or later.")
  return()
endif()

find_program(
  OPGEN_EXECUTABLE opgen
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../../../../../bin"
  NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH NO_CMAKE_FIND_ROOT_PATH
  DOC "The opgen program")
execute_process(
  COMMAND "${OPGEN_EXECUTABLE}" cmake-dir
  OUTPUT_VARIABLE _opgen_folder OUTPUT_STRIP_TRAILING_WHITESPACE
  RESULT_VARIABLE _opgen_status)
if(NOT _opgen_status EQUAL 0)
  set(opgen_FOUND FALSE)
  set(opgen_NOT_FOUND_MESSAGE "Cannot run '${OPGEN_EXECUTABLE}'. Set OPGEN_EXECUTABLE to the opgen program.")
  return()
endif()

include("${_opgen_folder}/opgen-library.cmake")
include("${_opgen_folder}/opgen-extension.cmake")
unset(_opgen_folder)
unset(_opgen_status)
