// Prints what Roslyn says each call in a C# project names, one JSON object a line, as truth for `score.py`.
//
// It is built by `csharp_truth.sh FOLDER`, against the compiler that the .NET SDK ships. A site is a call that spells a
// method's name. Constructors, delegates, and calls that do not bind for want of a library are left out.
using System;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var root = args[0];
var trees = Directory.EnumerateFiles(root, "*.cs", SearchOption.AllDirectories).Order()
    .Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), path: Path.GetRelativePath(root, file))).ToList();
var libraries = ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")).Split(Path.PathSeparator)
    .Select(file => MetadataReference.CreateFromFile(file));
var compilation = CSharpCompilation.Create("project", trees, libraries);

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    foreach (var call in tree.GetRoot().DescendantNodes().OfType<InvocationExpressionSyntax>())
    {
        var name = call.Expression switch
        {
            MemberAccessExpressionSyntax access => access.Name,
            MemberBindingExpressionSyntax binding => binding.Name,
            var other => other as SimpleNameSyntax,
        };
        if (name == null || model.GetSymbolInfo(call).Symbol is not IMethodSymbol method) continue;
        if (method.MethodKind == MethodKind.DelegateInvoke) continue;
        var at = name.Identifier.GetLocation().GetLineSpan().StartLinePosition;
        var targets = (method.ReducedFrom ?? method).OriginalDefinition.Locations.Where(place => place.IsInSource)
            .Select(place => new { path = place.SourceTree.FilePath, line = place.GetLineSpan().StartLinePosition.Line + 1 });
        Console.WriteLine(JsonSerializer.Serialize(
            new { path = tree.FilePath, line = at.Line + 1, column = at.Character + 1, name = name.Identifier.Text, targets }));
    }
}
