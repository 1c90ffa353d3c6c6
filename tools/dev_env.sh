# shellcheck shell=bash
# Puts the development tools on PATH, installing them first if need be. Source this from the checkout's root.

source tools/conda.sh

# Named after the requirements, so a change to them gets a new environment.
venv=$OPGEN_CACHE/venv-$(cksum <requirements-dev.txt | cut -d' ' -f1)
install_venv() {
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --requirement requirements-dev.txt
}
install_once "$venv" install_venv
export PATH=$venv/bin:$PATH
