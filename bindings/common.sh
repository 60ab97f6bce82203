# Sourced by the scripts beside it: where things are built, and how. MOIRAI_PROFILE=dev builds quickly, and runs slowly.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
profile=${MOIRAI_PROFILE:-release}
target=$(cd "$root" && mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "${CARGO_TARGET_DIR:-target}" && pwd)
built=$target/${profile/#dev/debug}
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

need() {
    command -v "$1" >/dev/null || { echo "this needs $1 on the PATH: $2" >&2 && exit 1; }
}

cargo_build() {
    (cd "$root" && cargo build --quiet --profile "$profile" "$@") >&2
}

# Builds a C file as the program $built/NAME, with the static library.
build_c() {
    need "${CC:-cc}" 'a C compiler'
    [[ $built/$1 -nt $built/libmoirai_c.a && $built/$1 -nt $root/bindings/c/$2 ]] ||
        "${CC:-cc}" -std=c11 -O2 -Wall -Wextra -Werror -I "$root/bindings/c/include" "$root/bindings/c/$2" \
            "$built/libmoirai_c.a" -lpthread -ldl -lm -o "$built/$1" >&2
}

# Builds a C# project as $built/dotnet/NAME/NAME.dll, with the shared library beside it.
build_csharp() {
    need dotnet 'the .NET SDK, 8 or later'
    local unity=$root/bindings/unity out=$built/dotnet/$1
    if [[ ! -e $out/stamp || -n $(find "$unity" -newer "$out/stamp" -print -quit) ]]; then
        dotnet build "$unity/Dotnet~/$1" -c Release -v quiet --disable-build-servers --artifacts-path "$target/dotnet" -o "$out" >&2
        touch "$out/stamp"
    fi
    for library in "$built"/libmoirai_c.{so,dylib}; do
        [[ ! -e $library ]] || ln -sf "$library" "$out"
    done
}

# Builds the C# tests as $built/mono/NAME/Tests.exe as Unity would: with Roslyn, Mono's libraries, and these options.
build_mono() {
    need dotnet 'the .NET SDK, 8 or later'
    need mono 'Debian has it as mono-runtime and libmono-system-core4.0-cil'
    local unity=$root/bindings/unity out=$built/mono/$1 sdk libraries
    sdk=$(dotnet --list-sdks | sed -nE '$s/^([^ ]+) \[(.*)\]$/\2\/\1/p')
    libraries=$(dirname "$(realpath "$(command -v mono)")")/../lib/mono/4.5
    mkdir -p "$out"
    dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -nostdlib -unsafe -optimize -warnaserror -langversion:9 "${@:2}" \
        "-r:$libraries/"{mscorlib,System,System.Core}.dll "-out:$out/Tests.exe" \
        "$unity"/{Runtime,Runtime/Core,Editor,Samples~/*,Dotnet~/Tests}/*.cs >&2
}

# Builds a host's example, and sets `example` to the command that runs it.
build_example() {
    case $1 in
    rust) cargo_build --example chronicle; example=("$built/examples/chronicle") ;;
    c) cargo_build -p moirai-c; build_c example-c example.c; example=("$built/example-c") ;;
    csharp) cargo_build -p moirai-c; build_csharp Example; example=(dotnet "$built/dotnet/Example/Example.dll") ;;
    node) "$root/bindings/wasm/build" >&2; example=(node "$root/bindings/wasm/example.mjs") ;;
    esac
}
