cmake_minimum_required(VERSION 3.21)
project(mindspore_ops CXX)

find_package(opgen CONFIG REQUIRED)

file(GLOB kernels CONFIGURE_DEPENDS ops/*.cc)
opgen_add_library(ops TARGET mindspore-2.4 YAML ops MODULE demo BACKENDS cpu SOURCES ${kernels})

add_executable(demo main.cc)
target_link_libraries(demo PRIVATE ops)
