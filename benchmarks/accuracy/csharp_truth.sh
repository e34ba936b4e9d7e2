#!/usr/bin/env bash
# csharp_truth.sh FOLDER > truth.jsonl, with a .NET SDK in DOTNET_ROOT. It needs no package from NuGet.
set -euo pipefail
roslyn=$(echo "$DOTNET_ROOT"/sdk/*/Roslyn/bincore)
built=$(mktemp -d)
trap 'rm -r "$built"' EXIT
cp "$roslyn"/Microsoft.CodeAnalysis{,.CSharp}.dll "$built"
cp "$roslyn"/csc.runtimeconfig.json "$built"/truth.runtimeconfig.json
references=()
for library in "$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll "$built"/*.dll; do references+=("-r:$library"); done
"$DOTNET_ROOT"/dotnet "$roslyn"/csc.dll -nologo -out:"$built"/truth.dll "${references[@]}" "$(dirname "$0")"/csharp_truth.cs >&2
"$DOTNET_ROOT"/dotnet "$built"/truth.dll "$1"
