# opgen_add_library, which docs/set-up/cmake.md describes.
#
# opgen runs while CMake configures, because only the YAML knows which sources there are. It leaves alone each file
# whose bytes stay the same, so the build that follows compiles just what an edit changed.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21...3.31)

function(opgen_add_library name)
  set(file_flags ACLNN_CONFIG ACLNN_HEADERS NATIVE_FUNCTIONS ONLY_FROM TEMPLATE)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TARGET;RUNTIME;MODULE" "YAML;SOURCES;BACKENDS;OPTIONS;${file_flags}")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "opgen_add_library(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  foreach(keyword IN ITEMS MODULE RUNTIME BACKENDS ${file_flags})
    if(keyword IN_LIST arg_KEYWORDS_MISSING_VALUES)  # Such as an unset variable.
      message(FATAL_ERROR "opgen_add_library(${name}): ${keyword} has no value")
    endif()
  endforeach()
  if(NOT arg_YAML)
    message(FATAL_ERROR "opgen_add_library(${name}): YAML must name at least one file or folder")
  endif()

  set(out "${CMAKE_CURRENT_BINARY_DIR}/opgen/${name}")
  if(arg_TARGET STREQUAL "mindspore-2.4")
    set(flags --hook_headers)
    # The rest, such as the Python bindings, needs MindSpore's own tree.
    set(compiled "^mindspore/ops/.*\\.cc$|/pyboost_grad_functions\\.cc$")
    set(includes PUBLIC "${out}/mindspore/ops")
    _opgen_mindspore_runtime(runtime "${arg_RUNTIME}")
  elseif(arg_TARGET STREQUAL "executorch")
    set(flags "")
    set(compiled "\\.cc$")
    set(includes PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/opgen" PRIVATE "${out}")
    _opgen_executorch_runtime(runtime "${arg_RUNTIME}")
  else()
    message(FATAL_ERROR "opgen_add_library(${name}): TARGET must be mindspore-2.4 or executorch, not '${arg_TARGET}'")
  endif()

  foreach(keyword IN ITEMS MODULE BACKENDS ${file_flags})
    string(TOLOWER ${keyword} flag)
    if(keyword IN_LIST file_flags)
      _opgen_watch(arg_${keyword})
    endif()
    list(TRANSFORM arg_${keyword} PREPEND "--${flag}=")
    list(APPEND flags ${arg_${keyword}})
  endforeach()
  _opgen_watch(arg_YAML)
  if(arg_TARGET STREQUAL "mindspore-2.4")
    _opgen_watch_nearby_tables(${arg_YAML})
  endif()
  _opgen_generate(files "${out}" --target=${arg_TARGET} ${flags} ${arg_OPTIONS} ${arg_YAML})
  list(FILTER files INCLUDE REGEX "${compiled}")
  list(TRANSFORM files PREPEND "${out}/")

  add_library(${name} STATIC ${files} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES OPGEN_OUTPUT_DIRECTORY "${out}" POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${name} PUBLIC cxx_std_17)
  target_include_directories(${name} ${includes})
  if(arg_TARGET STREQUAL "mindspore-2.4")
    # SYSTEM is searched last, so a hand-written header wins over a generated declaration.
    target_include_directories(${name} SYSTEM PUBLIC "${out}/hooks")
  endif()
  # Nothing refers to an op's registration, so a linker would leave it in the archive.
  target_link_libraries(${name} INTERFACE "$<TARGET_OBJECTS:${name}>" PUBLIC ${runtime})
endfunction()

# Makes the paths in a list absolute, and configures again when a file among or below them changes, comes or goes.
function(_opgen_watch list)
  set(paths "")
  foreach(path IN LISTS ${list})
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    string(REGEX REPLACE "(.)/$" "\\1" path "${path}")  # Ninja refuses two spellings of one file.
    set(files "${path}")
    if(IS_DIRECTORY "${path}")
      string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${path}")
      # Not the hidden ones, which opgen passes over: an editor's lock is a link to nowhere.
      file(GLOB_RECURSE files CONFIGURE_DEPENDS "${pattern}/[!.]*.[Yy][Aa][Mm][Ll]" "${pattern}/[!.]*.[Yy][Mm][Ll]")
      list(FILTER files EXCLUDE REGEX "/CMakeFiles/")  # CMake's log changes each time that it configures.
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    list(APPEND paths "${path}")
  endforeach()
  set(${list} "${paths}" PARENT_SCOPE)
endfunction()

# opgen reads an aclnn table that lies beside one of the paths, or above it as far as the current source folder.
function(_opgen_watch_nearby_tables)
  set(folders "")
  foreach(folder IN LISTS ARGN)
    if(NOT IS_DIRECTORY "${folder}")
      cmake_path(GET folder PARENT_PATH folder)
    endif()
    list(APPEND folders "${folder}")
    cmake_path(IS_PREFIX CMAKE_CURRENT_SOURCE_DIR "${folder}" is_below)
    while(is_below AND NOT folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
      cmake_path(GET folder PARENT_PATH folder)
      list(APPEND folders "${folder}")
    endwhile()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${folder}")
    file(GLOB tables CONFIGURE_DEPENDS "${pattern}/aclnn_config.y*ml")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
  endforeach()
endfunction()

# Sets `result` to the files that opgen generates, as paths within `out`.
function(_opgen_generate result out)
  execute_process(
    COMMAND "${OPGEN_EXECUTABLE}" generate --list_files "--out=${out}" ${ARGN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    OUTPUT_VARIABLE listing OUTPUT_STRIP_TRAILING_WHITESPACE
    RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "opgen failed; its messages are above. Any --allow that they offer goes into OPTIONS.")
  endif()
  string(REPLACE "\n" ";" files "${listing}")
  set(${result} "${files}" PARENT_SCOPE)

  # So that a deleted file comes back, and a new opgen runs.
  list(TRANSFORM files PREPEND "${out}/")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files} "${OPGEN_EXECUTABLE}")
endfunction()

function(_opgen_mindspore_runtime result given)
  if(NOT given AND NOT TARGET opgen_runtime)
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
    string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${root}")
    file(GLOB_RECURSE sources "${pattern}/runtime/src/*.cc")
    add_library(opgen_runtime STATIC ${sources} "${root}/kernel/aliases.cc" "${root}/kernel/call.cc" "${root}/kernel/strides.cc")
    add_library(opgen::runtime ALIAS opgen_runtime)
    set_target_properties(opgen_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_features(opgen_runtime PUBLIC cxx_std_17)
    target_include_directories(opgen_runtime PUBLIC "${root}/runtime/include" "${root}/kernel/include" PRIVATE "${root}")
  endif()
  list(APPEND given opgen::runtime)
  list(GET given 0 runtime)
  set(${result} ${runtime} PARENT_SCOPE)
endfunction()

function(_opgen_executorch_runtime result given)
  # The wheel's name for it, and that of a build from source.
  foreach(runtime IN ITEMS ${given} executorch::runtime executorch)
    if(given OR TARGET ${runtime})
      set(${result} ${runtime} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "opgen_add_library needs ExecuTorch: call find_package(executorch) first, or set RUNTIME. "
                      "The wheel defines its targets only from CMake 3.28 on.")
endfunction()
