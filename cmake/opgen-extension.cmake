# opgen_add_extension, which docs/set-up/cmake.md describes.
#
# A framework is a file opgen-<framework>.cmake with a function _opgen_<framework>_extension(name root out package). It
# generates into `out`, declares the libraries, and fills the folder `package`. It sees the arguments as arg_*.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21...3.31)

function(opgen_add_extension name)
  set(single FRAMEWORK BACKWARD ON_IMPORT PREFIX ACLNN_CONFIG)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "${single}" "YAML;SOURCES;CLASSES;ACLNN_HEADERS;PY_SOURCES;ASCEND_VENDORS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "opgen_add_extension(${name}): unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(arg_KEYWORDS_MISSING_VALUES)  # Such as an unset variable.
    message(FATAL_ERROR "opgen_add_extension(${name}): ${arg_KEYWORDS_MISSING_VALUES} has no value")
  elseif(NOT arg_YAML)
    message(FATAL_ERROR "opgen_add_extension(${name}): YAML must name at least one file or folder")
  elseif(NOT arg_FRAMEWORK MATCHES "^(mindspore|torch)$")
    message(FATAL_ERROR "opgen_add_extension(${name}): FRAMEWORK must be mindspore or torch, not '${arg_FRAMEWORK}'")
  endif()

  _opgen_watch(arg_YAML)
  _opgen_watch(arg_ACLNN_CONFIG)
  _opgen_watch(arg_ACLNN_HEADERS)
  _opgen_watch_nearby_tables(${arg_YAML})
  list(TRANSFORM arg_ACLNN_CONFIG PREPEND "--aclnn_config=")
  list(TRANSFORM arg_ACLNN_HEADERS PREPEND "--aclnn_headers=")
  list(TRANSFORM arg_PREFIX PREPEND "--prefix=")
  set(arg_GENERATE --module=${name} ${arg_ACLNN_CONFIG} ${arg_ACLNN_HEADERS} ${arg_PREFIX} ${arg_OPTIONS} ${arg_YAML})

  # The author's C++, with the tables. It is what target_link_libraries and the like can change.
  add_library(${name} OBJECT ${arg_SOURCES})
  _opgen_for_extension(${name})

  set(package "${CMAKE_CURRENT_BINARY_DIR}/python/${name}")
  string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${package}")
  file(GLOB old "${pattern}/*")
  list(FILTER old EXCLUDE REGEX "/_native[^/]*\\.so$")
  file(REMOVE_RECURSE ${old} "${package}/py.typed")  # So that no file outlives its source.
  file(WRITE "${package}/py.typed" "")

  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  include("${root}/cmake/opgen-${arg_FRAMEWORK}.cmake")
  cmake_language(CALL _opgen_${arg_FRAMEWORK}_extension ${name} "${root}" "${CMAKE_CURRENT_BINARY_DIR}/opgen/${name}" "${package}")
  _opgen_add_authors_files(${name} "${package}")
  install(DIRECTORY "${package}" DESTINATION . PATTERN __pycache__ EXCLUDE PATTERN "_native*.so" EXCLUDE)
endfunction()

function(_opgen_for_extension target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_compile_features(${target} PUBLIC cxx_std_17)
endfunction()

# Links the object libraries that follow into <package>/_<part>.so, as the target <name>_<part>.
function(_opgen_add_module name part package)
  add_library(${name}_${part} MODULE)
  target_link_libraries(${name}_${part} PRIVATE ${ARGN})
  # The generator expression keeps a multi-config generator from adding a folder.
  set_target_properties(${name}_${part} PROPERTIES PREFIX "" OUTPUT_NAME _${part} LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")
  install(TARGETS ${name}_${part} LIBRARY DESTINATION ${name})
endfunction()

function(_opgen_add_authors_files name package)
  foreach(keyword IN ITEMS BACKWARD ON_IMPORT)
    if(DEFINED arg_${keyword})
      string(TOLOWER ${keyword} module)
      configure_file("${arg_${keyword}}" "${package}/_${module}.py" COPYONLY)
    endif()
  endforeach()
  foreach(file IN LISTS arg_PY_SOURCES)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(RELATIVE_PATH file OUTPUT_VARIABLE path)
    string(REGEX REPLACE "^${name}/(.*)" "\\1" path "${path}")
    if(path MATCHES "^\\.\\./" OR EXISTS "${package}/${path}" OR path STREQUAL "testing.py")
      message(FATAL_ERROR "opgen_add_extension(${name}): '${path}' is outside this folder, or the package has it already")
    endif()
    configure_file("${file}" "${package}/${path}" COPYONLY)
  endforeach()
  foreach(folder IN LISTS arg_ASCEND_VENDORS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    string(REGEX REPLACE "/$" "" folder "${folder}")
    if(NOT IS_DIRECTORY "${folder}" OR NOT folder MATCHES "/(vendors/[^/]+)$")
      message(FATAL_ERROR "opgen_add_extension(${name}): '${folder}' is no folder vendors/<name>")
    endif()
    _opgen_copy("${folder}" "*" "${package}/${CMAKE_MATCH_1}")
  endforeach()
endfunction()

# Copies the files below a folder whose names match, and again when they change.
function(_opgen_copy from names to)
  string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${from}")
  file(GLOB_RECURSE files FOLLOW_SYMLINKS RELATIVE "${from}" CONFIGURE_DEPENDS "${pattern}/${names}")
  foreach(file IN LISTS files)
    configure_file("${from}/${file}" "${to}/${file}" COPYONLY)
  endforeach()
endfunction()
