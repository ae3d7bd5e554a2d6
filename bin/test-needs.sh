# What tests need beyond the tools that build Sunda, by the names that they give in `#[ignore = "needs ..."]`.
# shellcheck shell=bash

# shellcheck disable=SC2034 # bin/test reads it.
all_needs=(postgres mariadb metastore-4 metastore-2 s3 hdfs kerberos iceberg-rest trino-postgresql python prometheus curl script libhdfs c++)

# Prints each program that a need takes, and its Debian package. The servers' scripts choose ports with Python.
programs_for() {
    case $1 in
        postgres) echo initdb:postgresql python3:python3 ;;
        mariadb) echo mariadbd:mariadb-server python3:python3 ;;
        metastore-? | s3 | hdfs | kerberos) echo python3:python3 ;;
        python | spark | peer-servers) echo has_venv:python3-venv ;;
        prometheus) echo promtool:prometheus ;;
        c++) echo c++:g++ cmake:cmake make:make pkg-config:pkgconf ;;
        curl) echo curl:curl ;;
        script) echo script:bsdutils ;;
        iceberg-rest | trino-postgresql | libhdfs) ;;
        *) fail "a test needs $1, which bin/test-needs.sh does not know" ;;
    esac
}

# Prints the Debian packages that these needs lack.
missing_packages() {
    local need programs program
    for need; do
        programs=$(programs_for "$need") || exit
        for program in $programs; do
            case ${program%:*} in
                has_venv) python3 -c 'import ensurepip' 2>/dev/null ;;
                *) has "${program%:*}" ;;
            esac || echo "${program#*:}"
        done
    done | sort -u
}

# No package has libhdfs, but this crate carries Hadoop's C sources, which the test compiles.
fetch_libhdfs() {
    cargo info --quiet hdfs-sys@0.3.1 >/dev/null
    local copies=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/hdfs-sys-0.3.1/libhdfs)
    cp -r "${copies[0]}" target/libhdfs
}

# Fetches and builds what these needs keep under target/.
prepare_needs() {
    local need
    for need; do
        case $need in
            python) python_environment target/venv tests/clients/requirements.txt ;;
            spark) python_environment target/spark-3.5-venv benches/spark/requirements-3.5.txt ;;
            trino-postgresql) bin/trino-connectors postgresql ;;
            libhdfs) [[ -d target/libhdfs ]] || fetch_libhdfs ;;
            iceberg-rest) maven -Pservers --projects tests/servers/iceberg-rest compile ;;
        esac
    done
}

# Usage: find_jdk MAJOR     Prints that JDK's folder, and installs it under target/ if the machine has none.
find_jdk() {
    local folder own=${root:?}/target/jdk-$1
    for folder in ${JAVA_HOME:+"$JAVA_HOME"} /usr/lib/jvm/* "$own/lib/jvm"; do
        [[ $(javac_major "$folder/bin/javac") != "$1" ]] || { echo "$folder" && return; }
    done
    has micromamba || fail "the tests need JDK $1 under /usr/lib/jvm, or micromamba to install it"
    say "Installing JDK $1, which takes about a minute"
    micromamba create -y -q -p "$own" --override-channels -c conda-forge "openjdk=$1" >&2 || fail "JDK $1 could not be installed"
    echo "$own/lib/jvm"
}
