# shellcheck shell=sh
# What tools/quickstart, tools/test and .ci/run share. They set `root` to the checkout and then source this.

# All that it takes to build, test and package the project.
packages="cmake dpkg-dev file g++ libcli11-dev libeigen3-dev libfmt-dev libgmock-dev libgtest-dev
  libjs-chart.js libpugixml-dev libsimgrid-dev libyaml-cpp-dev ninja-build nlohmann-json3-dev pkg-config
  robin-map-dev"

# Installs whichever of those packages, and of the ones named as arguments, are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so install the equivalents of these yourself: $packages $*" >&2
    return
  fi
  missing=
  for package in $packages "$@"; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing="$missing $package"
  done
  [ -n "$missing" ] || return 0

  echo "Installing:$missing" >&2
  as_root=
  if [ "$(id -u)" -ne 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. Run this as root, then try again: apt-get install$missing" >&2
      exit 1
    fi
  fi
  # One unreachable source fails the update, and the others may still have everything.
  $as_root apt-get update -qq >&2 || true
  # shellcheck disable=SC2086 # One word for each package.
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
}

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
  folder=${root:?}/$1
  target=$2
  shift 2
  # A folder that is already configured keeps its generator.
  CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >&2
  cmake --build "$folder" --target "$target" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}
