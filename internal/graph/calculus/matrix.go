package calculus

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// matrix is symmetric, and lists its rows.
type matrix [][]node

// hessian is the formal one, which for a quadratic is free of the leaves.
func (f *Function) hessian(n node) matrix {
	if f.degrees.of(n) <= 2 {
		return each(f.slopes(n), f.coefficients)
	}
	return each(f.slopes(n), f.slopes)
}

func (m matrix) isDiagonal(g *expr.Graph) bool {
	for i, row := range m {
		for j, entry := range row {
			if i != j && !g.IsInt(entry, 0) {
				return false
			}
		}
	}
	return true
}

// shifted is m plus s times the identity.
func (m matrix) shifted(g *expr.Graph, s node) matrix {
	sum := each(m, slices.Clone)
	for i := range sum {
		sum[i][i] = g.Add(sum[i][i], s)
	}
	return sum
}

// bent is m plus c times the outer product of each row with itself.
func (m matrix) bent(g *expr.Graph, c node, rows [][]node) matrix {
	sum := each(m, slices.Clone)
	for _, row := range rows {
		for i, a := range row {
			for j, b := range row {
				if !g.IsInt(a, 0) && !g.IsInt(b, 0) {
					sum[i][j] = g.Add(sum[i][j], g.Mul(c, g.Mul(a, b)))
				}
			}
		}
	}
	return sum
}

// eliminate is Gaussian elimination with no exchange of rows, which leaves an upper triangle.
// The rows may have more columns. A pivot that is not positive clears nothing.
func (f *Function) eliminate(rows [][]node) [][]node {
	g := f.g
	rows = slices.Clone(rows)
	for k, top := range rows {
		for i := k + 1; i < len(rows); i++ {
			if f.spend(1); !f.isZero(rows[i][k]) {
				f.spend(len(top))
				factor := g.If(g.Less(g.Int(0), top[k]), g.Div(rows[i][k], top[k]), g.Int(0))
				rows[i] = g.Difference(rows[i], g.Scaled(factor, top))
			}
		}
	}
	return rows
}

// isSemidefinite says that no pivot is negative, and that one which is 0 has only zeros to its right.
func (f *Function) isSemidefinite(m matrix) node {
	g := f.g
	var conds []node
	for k, row := range f.eliminate(m) {
		conds = append(conds, g.LessEq(g.Int(0), row[k]))
		if right := slices.DeleteFunc(slices.Clone(row[k+1:]), f.isZero); len(right) > 0 {
			conds = append(conds, g.Or(g.Less(g.Int(0), row[k]), g.LessEq(g.Dot(right, right), g.Int(0))))
		}
	}
	return g.And(conds...)
}

// solve gives the x with m x = b, where m is positive definite, and that condition.
func (f *Function) solve(m matrix, b []node) (x []node, definite node) {
	g, n := f.g, len(b)
	rows := make([][]node, n)
	for i := range rows {
		rows[i] = append(slices.Clone(m[i]), b[i])
	}
	rows, x = f.eliminate(rows), make([]node, n)
	conds := make([]node, n)
	for k, row := range slices.Backward(rows) {
		rest := row[n]
		for j := k + 1; j < n; j++ {
			if !f.isZero(row[j]) {
				rest = g.Sub(rest, g.Mul(row[j], x[j]))
			}
		}
		x[k], conds[k] = g.Div(rest, row[k]), g.Less(g.Int(0), row[k])
	}
	return x, g.And(conds...)
}
