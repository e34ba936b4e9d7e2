// Prints what go/types says each call in a project names, one JSON object a line.
//
// Run it with the project's folder: go run go_truth.go FOLDER > truth.jsonl
// Conversions, built-in functions, and calls of function values are left out, but for variables that are declared
// with a function literal.
package main

import (
	"encoding/json"
	"go/ast"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/tools/go/packages"
)

type record = map[string]any

func callee(e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.ParenExpr:
		return callee(e.X)
	case *ast.IndexExpr:
		return callee(e.X)
	case *ast.IndexListExpr:
		return callee(e.X)
	}
	return nil
}

func main() {
	root, _ := filepath.Abs(os.Args[1])
	files := token.NewFileSet()
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: root, Fset: files, Tests: true}, "./...")
	if err != nil {
		log.Fatal(err)
	}
	place := func(at token.Pos) (token.Position, bool) {
		position := files.PositionFor(at, false)
		inside := strings.HasPrefix(position.Filename, root+"/")
		position.Filename = strings.TrimPrefix(position.Filename, root+"/")
		return position, inside
	}
	out, seen := json.NewEncoder(os.Stdout), map[token.Position]bool{}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			source, _ := os.ReadFile(files.File(file.Pos()).Name())
			ast.Inspect(file, func(node ast.Node) bool {
				call, ok := node.(*ast.CallExpr)
				if !ok || callee(call.Fun) == nil {
					return true
				}
				name := callee(call.Fun)
				at, inside := place(name.Pos())
				target := pkg.TypesInfo.Uses[name]
				if _, isFunction := target.(*types.Func); !inside || seen[at] || !isFunction && !holdsLiteral(name) {
					return true
				}
				seen[at] = true
				targets := []record{}
				if defined, inside := place(target.Pos()); inside {
					targets = append(targets, record{"path": defined.Filename, "line": defined.Line})
				}
				start, _ := place(call.Pos())
				column := utf8.RuneCount(source[at.Offset-at.Column+1:at.Offset]) + 1
				out.Encode(record{"path": at.Filename, "line": at.Line, "column": column, "name": name.Name,
					"startLine": start.Line, "targets": targets})
				return true
			})
		}
	}
}

func holdsLiteral(name *ast.Ident) bool {
	if name.Obj == nil {
		return false
	}
	var values []ast.Expr
	switch declaration := name.Obj.Decl.(type) {
	case *ast.AssignStmt:
		values = declaration.Rhs
	case *ast.ValueSpec:
		values = declaration.Values
	}
	if len(values) != 1 {
		return false
	}
	_, isLiteral := values[0].(*ast.FuncLit)
	return isLiteral
}
