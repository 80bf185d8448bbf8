package structure

import (
	"go/ast"
	"go/token"
	"go/types"
	"testing"
)

func TestOneAssignmentALine(t *testing.T) {
	folders := []string{"cmd", "internal", "pkg", "test"}
	eachFile(t, folders, func(path string, positions *token.FileSet, file *ast.File) {
		if ast.IsGenerated(file) {
			return
		}
		for node := range ast.Preorder(file) {
			assignment, isAssignment := node.(*ast.AssignStmt)
			declaration, isDeclaration := node.(*ast.ValueSpec)
			assignsSeveral := isAssignment && len(assignment.Rhs) > 1 && !isSwap(assignment)
			declaresSeveral := isDeclaration && len(declaration.Values) > 1
			if assignsSeveral || declaresSeveral {
				t.Errorf("%s:%d has several assignments", path, positions.Position(node.Pos()).Line)
			}
		}
	})
}

func isSwap(assignment *ast.AssignStmt) bool {
	same := func(left, right int) bool {
		return types.ExprString(assignment.Lhs[left]) == types.ExprString(assignment.Rhs[right])
	}
	return len(assignment.Rhs) == 2 && same(0, 1) && same(1, 0)
}
