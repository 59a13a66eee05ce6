#!/bin/sh
# install_test.sh prefix|deb BUILD_FOLDER: installs the build elsewhere, and uses it there as a user would.
set -eux
consumer=$(dirname "$(readlink -f "$0")")/consumer
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

if [ "$1" = deb ]; then
  cpack --config "$2/CPackConfig.cmake" -B packed
  dpkg-deb --field packed/hcclsim_*.deb Depends | grep 'libsimgrid[0-9]'
  dpkg-deb --extract packed/hcclsim_*.deb .
else
  cmake --install "$2" --prefix elsewhere >/dev/null
  mv elsewhere usr
fi

usr/bin/hcclsim run usr/share/hcclsim/scenarios/8p_ring.yaml | grep all_reduce
ls usr/share/hcclsim/scenarios/schema/scenario.schema.json usr/share/doc/hcclsim/README.md usr/share/doc/hcclsim/docs/perf.md

cmake -S "$consumer" -B consumer -G Ninja -DCMAKE_PREFIX_PATH="$scratch/usr"
grep "^hcclsim_DIR:PATH=$scratch/usr/" consumer/CMakeCache.txt
cmake --build consumer
consumer/core_user
consumer/twin_user

cmake -S usr/share/hcclsim/examples -B examples -G Ninja -DCMAKE_PREFIX_PATH="$scratch/usr"
cmake --build examples --target pull_sum
usr/bin/hcclsim perf all_reduce --chip a2 -b 1K -e 1K --plugin examples/pull_sum.so --algorithm pull_sum | grep success
