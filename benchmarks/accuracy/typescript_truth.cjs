// Prints what the TypeScript compiler resolves each call in a folder to, one JSON line a site.
//
//   npm install typescript@5.9 @types/node@22
//   NODE_PATH=node_modules node typescript_truth.cjs FOLDER | gzip > truth.jsonl.gz
//
// A site is listed if its token names a function, a class, a member or a top-level constant. Calls of parameters and
// of values of type `any` are not: the compiler does not know their targets. No targets means outside the folder.
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const root = fs.realpathSync(process.argv[2]);
const files = ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".js", ".jsx", ".cjs", ".mjs"], ["**/node_modules"]);
const program = ts.createProgram(files, {
  allowJs: true,
  checkJs: true,
  strict: true,
  noEmit: true,
  esModuleInterop: true,
  experimentalDecorators: true,
  allowImportingTsExtensions: true,
  jsx: ts.JsxEmit.Preserve,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  typeRoots: [path.join(path.dirname(require.resolve("typescript/package.json")), "..", "@types")],
});
const checker = program.getTypeChecker();
const inside = new Set(files);

function place(node) {
  const file = node.getSourceFile();
  const { line, character } = file.getLineAndCharacterOfPosition(node.getStart());
  const before = file.text.slice(node.getStart() - character, node.getStart());
  const relative = path.relative(root, file.fileName).split(path.sep).join("/");
  return { path: relative, line: line + 1, column: [...before].length + 1 };
}

function named(declaration) {
  const { path, line } = place(ts.getNameOfDeclaration(declaration) ?? declaration);
  return { path, line };
}

function tokenOf(node) {
  let callee = node.tagName ?? node.tag ?? node.expression;
  while (ts.isParenthesizedExpression(callee) || ts.isNonNullExpression(callee)) callee = callee.expression;
  if (ts.isPropertyAccessExpression(callee)) return callee.name;
  return ts.isIdentifier(callee) && !(node.tagName && /^[a-z]/.test(callee.text)) ? callee : undefined;
}

function isDefinition(declaration) {
  if (ts.isParameter(declaration) || ts.isBindingElement(declaration) || ts.isIndexSignatureDeclaration(declaration)) {
    return false;
  }
  if (!ts.isVariableDeclaration(declaration) || !inside.has(declaration.getSourceFile().fileName)) return true;
  const value = declaration.initializer;
  const isConstant = declaration.parent.flags & ts.NodeFlags.Const && ts.isSourceFile(declaration.parent.parent.parent);
  return Boolean(value && (ts.isFunctionLike(value) || ts.isClassExpression(value) || isConstant));
}

// What a variable or a property that only passes a name on stands for: `const a = f`, `{ f }`, `exports.f = f`.
function passedOn(declaration) {
  if (ts.isShorthandPropertyAssignment(declaration)) return checker.getShorthandAssignmentValueSymbol(declaration);
  const value = declaration.initializer ?? declaration.right ?? declaration.parent.right;
  const isName = value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value));
  return isName ? checker.getSymbolAtLocation(value) : undefined;
}

function declarationsOf(symbol, depth = 0) {
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const own = symbol?.declarations ?? [];
  return depth > 4 ? own : [...own, ...own.flatMap((each) => declarationsOf(passedOn(each), depth + 1))];
}

function siteOf(node) {
  const token = tokenOf(node);
  const declarations = token && token.text !== "require" ? declarationsOf(checker.getSymbolAtLocation(token)) : [];
  if (!declarations.length || !declarations.every(isDefinition)) return undefined;
  if (checker.getTypeAtLocation(token).flags & ts.TypeFlags.Any) return undefined;
  const isInside = (declaration) => declaration && inside.has(declaration.getSourceFile().fileName);
  const targets = declarations.filter(isInside);
  const signature = checker.getResolvedSignature(node)?.declaration;
  const runs = [signature, ...(checker.getTypeAtLocation(token).symbol?.declarations ?? [])];
  const accept = targets.length ? runs.filter(isInside) : [];
  const startLine = place(node).line;
  return { ...place(token), name: token.text, startLine, targets: targets.map(named), accept: accept.map(named) };
}

function visit(node) {
  const isCall = ts.isCallOrNewExpression(node) || ts.isTaggedTemplateExpression(node) || ts.isDecorator(node);
  const site = isCall || ts.isJsxOpeningLikeElement(node) ? siteOf(node) : undefined;
  if (site) console.log(JSON.stringify(site));
  ts.forEachChild(node, visit);
}

for (const file of files) visit(program.getSourceFile(file));
