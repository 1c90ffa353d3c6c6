cmake_minimum_required(VERSION 3.28)
project(executorch_model CXX)

find_package(executorch CONFIG REQUIRED)
find_package(opgen CONFIG REQUIRED)

opgen_add_library(ops TARGET executorch YAML functions.yaml ONLY_FROM model.pte SOURCES kernels.cc)

add_executable(run_model run_model.cc)
target_link_libraries(run_model PRIVATE ops)
