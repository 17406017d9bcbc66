# shellcheck shell=bash
# What the scripts share: installing packages and building. All messages go to stderr.

top=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$top/build
PATH=$PATH:/usr/sbin:/sbin

say() { echo "${0##*/}: $*" >&2; }
die() { say "$@"; exit 3; }
have() { command -v "$1" >/dev/null; }

# usage ARGUMENT: shows the comment at the top of the script, when asked or to refuse the argument.
usage() {
    local text
    text=$(sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0")
    case $1 in -h | --help) echo "$text" && exit 0 ;; esac
    say "unknown argument '$1'"
    echo "$text" >&2
    exit 2
}

# Prints "QUOTA PERIOD" for each control group, version 1 or 2, that holds this process.
cpu_quotas() {
    local controllers path folder
    while IFS=: read -r _ controllers path; do
        [[ -z $controllers || ,$controllers, == *,cpu,* ]] || continue
        path=${path%/}/
        while [[ $path == */* ]]; do
            path=${path%/*}
            folder=/sys/fs/cgroup/$controllers$path
            cat "$folder/cpu.max" || paste "$folder"/cpu.cfs_{quota,period}_us || true
        done
    done </proc/self/cgroup
} 2>/dev/null

# The hardware threads that this process may use, or fewer if a container's quota covers fewer.
processors() {
    local count quota period
    count=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
    while read -r quota period; do
        if [[ $quota == [1-9]* ]] && ((quota < count * period)); then
            count=$(((quota + period - 1) / period))
        fi
    done < <(cpu_quotas)
    echo "$count"
}

# Prints the Python that has pytest. Debian's may be hidden by another on PATH.
test_python() {
    local python
    for python in /usr/bin/python3 python3; do
        if "$python" -c 'import pytest' 2>/dev/null; then echo "$python"; return; fi
    done
    return 1
}

# Looks for what a Debian package provides, so that modules and other systems will do as well.
have_package() {
    case $1 in
    gcc) have "${CC:-cc}" || have gcc ;;
    libc6-dev) [[ -e /usr/include/stdio.h ]] || ! have dpkg-query ;;
    libopenmpi-dev) have "${MPICC:-mpicc}" ;;
    openmpi-bin) have "${NQUEENS_MPIRUN:-mpiexec}" ;;
    libtool) have libtoolize ;;
    check) pkg-config --exists check 2>/dev/null ;;
    python3-pytest) test_python >/dev/null ;;
    libclang-rt-*) compgen -G "$(clang -print-runtime-dir 2>/dev/null)/libclang_rt.fuzzer*" >/dev/null ;;
    libsimde-dev) [[ -e /usr/include/simde/x86/avx512.h ]] ;;
    *) have "$1" || [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]] ;;
    esac
}

missing_packages() {
    local package
    for package; do have_package "$package" || echo "$package"; done | sort -u | xargs
}

# quietly COMMAND...: shows the output only on failure, and leaves stdin to the program.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || { tail -n 40 <<<"$output" >&2; return 1; }
}

# Scripts may run side by side, as in `scripts/run solve 8 | scripts/run check`.
one_at_a_time() {
    if have flock; then
        (flock 9 2>/dev/null || true; "$@" 9<&-) 9<"$top/scripts/lib.sh"
    else
        "$@"
    fi
}

install_missing() {
    local missing package root=(env)
    read -ra missing <<<"$(missing_packages "$@")"
    ((${#missing[@]})) || return 0
    have apt-get || return 1
    if ((EUID != 0)); then
        have sudo || return 1
        sudo -n true 2>/dev/null || { [[ -t 2 ]] && say "installing ${missing[*]} needs sudo" && sudo -v; } ||
            return 1
        root=(sudo env)
    fi
    say "installing ${missing[*]}"
    # The tests start Slurm's daemons in a sandbox; the system's own stay off, now and at boot.
    root+=(DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 RUNLEVEL=1)
    quietly "${root[@]}" apt-get update || say "going on with the package lists at hand"
    quietly "${root[@]}" apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=300 \
        "${missing[@]}" || return 1
    for package in "${missing[@]}"; do
        case $package in
        munge | slurmd | slurmctld) quietly "${root[@]}" update-rc.d "$package" disable || true ;;
        esac
    done
}

# need_packages PACKAGE...: installs those that are missing, or names them and exits.
need_packages() {
    one_at_a_time install_missing "$@" && return
    local missing
    missing=$(missing_packages "$@")
    say "cannot install what is missing: $missing"
    die "load modules that provide it or, on Debian, run as root: apt-get install $missing"
}

# want_packages PACKAGE...: the same for packages that the script can do without.
want_packages() {
    one_at_a_time install_missing "$@" || say "going on without $(missing_packages "$@")"
}

build_packages=(gcc libc6-dev make libopenmpi-dev openmpi-bin)
[[ -e $top/configure && ! -e $top/.git ]] || build_packages+=(autoconf automake libtool)
lint_packages=(clang clang-format clang-tidy shellcheck mypy pkg-config check)
[[ $(uname -m) == aarch64 ]] || lint_packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross)

# Automake refuses a second build folder beside a build in place, so that one is used.
objects=$build
[[ ! -e $top/config.status ]] || objects=$top

configure_once() {
    mkdir -p "$build" || return
    [[ -e $top/configure && -e $top/Makefile.in && -e $top/build-aux/ltmain.sh ]] ||
        (cd "$top" && quietly autoreconf -i) || return
    [[ ! -e $objects/Makefile ]] || return 0
    say "configuring"
    (cd "$build" && quietly ../configure)
}

make_targets() {
    configure_once || return
    make -C "$objects" -q nqueens-mpi &>/dev/null </dev/null || say "building"
    quietly make -C "$objects" -j "$(processors)" "$@" || return
    [[ $objects == "$build" ]] || ln -sf ../nqueens-mpi "$build/nqueens-mpi"
}

# build_targets TARGET...: leaves them in $objects.
build_targets() {
    [[ $top != *[\\\"\#\$\&\'\`]* ]] ||
        die "Automake cannot build in a path that holds one of \\ \" # \$ & ' \`: move $top"
    need_packages "${build_packages[@]}"
    one_at_a_time make_targets "$@" || die "the build failed"
}

# Leaves the program at $build/nqueens-mpi.
build_program() { build_targets nqueens-mpi; }
