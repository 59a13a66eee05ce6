# shellcheck shell=bash
# What the benchmarks share. They set `root` to the checkout and then source this, which builds the program.

# shellcheck source=tools/setup.sh
. "${root:?}/tools/setup.sh"
install_packages time
build build hcclsim_cli

# measure RUNS ARGUMENT... prints the CPU seconds and peak MiB of the program's fastest run, children included.
# It prints nothing if a run fails.
measure() {
  local runs=$1 figures
  shift
  figures=$(mktemp)
  for ((; runs > 0; runs--)); do
    if ! env time --append --output "$figures" --format '%U %S %M' "$root/build/bin/hcclsim" "$@" >/dev/null; then
      rm "$figures"
      return 1
    fi
  done
  awk '{ printf "%.2f %d\n", $1 + $2, $3 / 1024 }' "$figures" | sort -n | sed -n 1p
  rm "$figures"
}
