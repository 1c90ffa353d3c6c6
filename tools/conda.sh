# shellcheck shell=bash
# Installs programs from conda-forge into a cache outside the checkout. Source this file.

OPGEN_CACHE=${OPGEN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rules_opgen}

conda_tool() {
  local tool
  for tool in micromamba mamba conda; do
    command -v "$tool" && return
  done
  return 0
}

# conda_create PREFIX PACKAGE...
conda_create() {
  "$(conda_tool)" create -qy --override-channels -c conda-forge -p "$@" >&2
}

# install_once PREFIX COMMAND...: an interrupted install has no marker, so it starts afresh.
install_once() {
  local prefix=$1
  shift
  [[ -e $prefix/.installed ]] && return
  mkdir -p "$OPGEN_CACHE"
  (
    if command -v flock >/dev/null; then flock 9; fi
    if [[ ! -e $prefix/.installed ]]; then
      echo "Installing $prefix ..." >&2
      rm -rf "$prefix"
      "$@"
      touch "$prefix/.installed"
    fi
  ) 9>"$prefix.lock"
}
