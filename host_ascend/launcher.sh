#!/bin/sh
# Runs a Python that has MindSpore, with the stand-ins where MindSpore looks for CANN.
RUNFILES_DIR=$(cd "${RUNFILES_DIR:-$0.runfiles}" && pwd) || exit
home=$RUNFILES_DIR/%workspace%/%home%
export RUNFILES_DIR ASCEND_HOME_PATH="$home" ASCEND_OPP_PATH="$home/opp" ASCEND_CUSTOM_OPP_PATH="$home/package"
export OPGEN_HOST_ASCEND=1
export LD_LIBRARY_PATH="$home/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$home/opp/built-in/op_impl/ai_core/tbe"
# These two would warn that there is no driver, and no profiler. GLOG_v, if it is set, decides for them as well.
[ -n "$GLOG_v" ] || export MS_SUBMODULE_LOG_v="${MS_SUBMODULE_LOG_v:-{DEVICE:3,PROFILER:3\}}"
cd "${BUILD_WORKING_DIRECTORY:-.}" && exec "$RUNFILES_DIR/%workspace%/%python%" "$@"
