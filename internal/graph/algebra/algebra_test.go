package algebra

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// The names say what the oracle knows: x and y are any reals, a and b are positive,
// p and q are >= 0, w is negative, and n and m are whole and >= 0.
var (
	names     = []string{"x", "y", "a", "b", "p", "q", "w", "n", "m"}
	nameSigns = []Sign{Unknown, Unknown, Positive, Positive, NonNegative, NonNegative, Negative, NonNegative, NonNegative}
)

type reader struct {
	g     *expr.Graph
	scope map[string]expr.Node
}

func setUp(t testing.TB, text string) (*Context, expr.Node) {
	t.Helper()
	g := expr.New()
	c := New(g, func(n expr.Node) Sign {
		if g.Op(n) == expr.OpVar {
			return nameSigns[g.Aux(n)]
		}
		return Unknown
	})
	c.Integer = func(leaf expr.Node) bool { return g.Aux(leaf) >= 7 }
	return c, read(t, g, text)
}

func read(t testing.TB, g *expr.Graph, text string) expr.Node {
	t.Helper()
	tree, err := syntax.ParseExpr("test", text)
	if err != nil {
		t.Fatal(err)
	}
	r := reader{g, map[string]expr.Node{"e": g.E(), "pi": g.Pi(), "inf": g.Inf()}}
	for i, name := range names {
		r.scope[name] = g.Var(i)
	}
	return r.node(tree)
}

func (r reader) node(e syntax.Expr) expr.Node {
	switch e := syntax.Unparen(e).(type) {
	case *syntax.Number:
		return r.g.Rat(e.Value())
	case *syntax.Name:
		return r.scope[e.Text]
	case *syntax.Unary:
		return r.g.Neg(r.node(e.X))
	case *syntax.Binary:
		return r.call(string(e.Op), e.X, e.Y)
	case *syntax.Chain:
		return r.g.Less(r.node(e.Terms[0]), r.node(e.Terms[1]))
	case *syntax.Call:
		return r.call(e.Fun.String(), e.Args...)
	}
	panic(e.String())
}

func (r reader) call(name string, args ...syntax.Expr) expr.Node {
	switch name {
	case "if":
		return r.g.If(r.node(args[0]), r.node(args[1]), r.node(args[2]))
	case "digamma":
		return r.g.Polygamma(r.node(args[0]), 0)
	case "sum":
		c := args[0].(*syntax.Comprehension)
		span := c.Clauses[0].Domain.(*syntax.Binary)
		return r.g.Fold(expr.OpSum, r.node(span.X), r.node(span.Y), func(i expr.Node) expr.Node {
			r.scope[c.Clauses[0].Names[0].Text] = i
			return r.node(c.Body)
		})
	}
	for op := expr.OpNeg; op.IsUnary() || op.IsBinary(); op++ {
		if op.IsUnary() && expr.UnaryOf(op).Name == name {
			return r.g.Unary(op, r.node(args[0]))
		}
		if op.IsBinary() && expr.BinaryOf(op).Name == name {
			return r.g.Binary(op, r.node(args[0]), r.node(args[1]))
		}
	}
	panic(name)
}

const constantIdentities = `
tanh(1) = (e^2 - 1)/(e^2 + 1)
sqrt(3/4)^2 + 1/4 = 1
log(e)/e = 1/e
log(6) = log(2) + log(3)
log(1009*1013) + log(1013*1019) = log(1009*1019) + 2*log(1013)
sqrt(8) = 2*sqrt(2)
sqrt(1009^2*1013) = 1009*sqrt(1013)
1/(sqrt(2) + 1) = sqrt(2) - 1
sqrt(3 + sqrt(2))^4 = 11 + 6*sqrt(2)
exp(1e-30)*exp(1 - 1e-30) = e
exp(12345/65536)/(1 + exp(12345/65536)) = 1 - 1/(1 + exp(12345/65536))
log(1 + exp(1e-30)) - log(1 + exp(-1e-30)) = 1e-30
exp(softplus(1e-30) - softplus(12345/65536))*(1 + exp(12345/65536)) = 1 + exp(1e-30)
exp(log(2*cosh(3/7)) - log(2*cosh(1e-9)))*cosh(1e-9) = cosh(3/7)
((12345/65536)^(78901/65536))^(65536/78901) = 12345/65536
((1e-30)^(1 + 1e-30))^(1/(1 + 1e-30))*(7^(7/3))^(3/7) = 7e-30
xlogy(1/3, (1/3)/(2/3)) + xlogy(2/3, (2/3)/(1/3)) = log(2)/3
abs(1 - e) = e - 1
max(pi, e) = pi
cos(pi/2) = 0
sin(7*pi/6) = -1/2
sin(pi/12) = (sqrt(6) - sqrt(2))/4
sin(pi/5) = cos(3*pi/10)
sin(1e-30)^2 + cos(1e-30)^2 = 1
4*atan(1) = 2*asin(1)
atan(-sqrt(3)) = -pi/3
gamma(1/2) = sqrt(pi)
gamma(-3/2) = 4*sqrt(pi)/3
gamma(7/3) = 4/9*gamma(1/3)
lgamma(5) = log(24)
digamma(3) - digamma(1) = 3/2
`

const identities = `
(x + y)^3 = x^3 + 3*x*y*(x + y) + y^3
1/x - 1/(x + 1) = 1/(x^2 + x)
(1 + x)^100000/(1 + x)^99999 = 1 + x
exp(x + y) = exp(x)*exp(y)
exp(x/2)^3 = exp(x)*sqrt(exp(x))
exp(x/(1 + x))*exp(1/(1 + x)) = e
exp(1/x + 1/(1 + x)) = exp(1/x)*exp(1/(1 + x))
exp(3*log(x)/2) = x*sqrt(x)
tanh(x/2) = 2/(1 + exp(-x)) - 1
cosh(x)^2 - sinh(x)^2 = 1
softplus(x) - softplus(-x) = x
log1p(expm1(x)) = x
log(a^2*b/exp(x)) = 2*log(a) + log(b) - x
log(w^2) = 2*log(-w)
log(x^2 + 2*x + 1) = 2*log(abs(x + 1))
log(x/y) = -log(y/x)
log(exp(2*x) + 3*exp(x) + 2) = softplus(x) + log(exp(x) + 2)
log((a + b)*(a^2 + b) + 0*x + a - a) = log(a + b) + log(a^2 + b)
log(a^x) = x*log(a)
a^x*b^x = (a*b)^x
(a^x)^(1/x) = a
(p^a)^(1/a) = p
(abs(x)^(7/3))^(3/7) = abs(x)
sqrt(x^2*a) = abs(x)*sqrt(a)
sqrt(p*q) = sqrt(p)*sqrt(q)
sqrt(x/y)^2 = x/y
(sqrt(p) - sqrt(q))^2 = p + q - 2*sqrt(p*q)
1/(sqrt(x + 1) + sqrt(x)) = sqrt(x + 1) - sqrt(x)
(abs(x) - x)*(abs(x) + x) = 0
abs(x*y) = abs(x)*abs(-y)
abs(w)*sign(w) = w
min(x, y) + max(x, y) = x + y
min(p + a, p) = p
xlogy(p, p/a) = xlogy(p, p) - p*log(a)
xlogy(2*p, 2*p) = 2*xlogy(p, p) + 2*p*log(2)
xlogy(p, p/p) = 0
sin(x + y) = sin(x)*cos(y) + cos(x)*sin(y)
1 - cos(x) = 2*sin(x/2)^2
cos(x - pi/2) = sin(x)
cos(atan(x)) = 1/sqrt(1 + x^2)
erf(-x) + erf(x) = 0
erfc(-x) + erfc(x) = 2
erfc(w) = 1 - erf(w)
gamma(x + 2) = x*(x + 1)*gamma(x)
lgamma(a + 1) - lgamma(a) = log(a)
choose(n, 2) = n*(n - 1)/2
choose(n + m + 2, n + 1) = choose(n + m + 1, n) + choose(n + m + 1, n + 1)
x^(n + 1) = x*x^n
x^(2*n) = (x^n)^2
(-2)^(n + 1) = -2*(-1)^n*2^n
4^n = (2^n)^2
if(w < a, x, y) = x
if(x < y, x*(1 + y), x + x*y) = x + x*y
sum(i*(i + 1) for i in 1..n) = sum(j^2 + j for j in 1..n)
`

// Each fails at some point where both sides are defined and finite.
const falsehoods = `
sqrt(x^2) = x
sqrt(x*y) = sqrt(abs(x))*sqrt(abs(y))*sign(x)
(x^2)^(3/2) = x^3
abs(p*x) = p*x
sign(p) = 1
exp(1e-30) = 1
log(1009*1013) = 2*log(1011)
atan(x) + atan(1/x) = pi/2
asin(sin(x)) = x
xlogy(p, exp(1/p)) = 1
p^x*p^(y - x) = 1
if(0 < n, p*p^(n - 1), 0) = p^n
choose(p, 2) = p*(p - 1)/2
if(0 < x, abs(sqrt(x)^2), 0) + abs(x) = if(0 < x, x, 0) + x
if(0 < p, 1, 0) = 1
sum(abs(i) for i in -1..n) = sum(i for i in -1..n)
sum(sum(i*j^2 for j in 1..i) for i in 1..n) = sum(sum(j*i^2 for j in 1..i) for i in 1..n)
floor(n/2) = n/2
sum(min(i, if(x < i, 0, inf)) for i in 1..n) = sum(min(i, 0) for i in 1..n)
`

func eachDifference(table string, visit func(line, difference string)) {
	for line := range strings.SplitSeq(strings.TrimSpace(table), "\n") {
		left, right, _ := strings.Cut(line, " = ")
		visit(line, fmt.Sprintf("(%s) - (%s)", left, right))
	}
}

func TestIsZero(t *testing.T) {
	for table, want := range map[string]bool{constantIdentities: true, identities: true, falsehoods: false} {
		eachDifference(table, func(line, difference string) {
			if c, n := setUp(t, difference); c.IsZero(n) != want {
				simple, _ := c.Simplify(n)
				t.Errorf("%s: IsZero is %v; the difference is %s", line, !want, c.g.Format(simple, names...))
			}
		})
	}
}

func TestFactor(t *testing.T) {
	for text, want := range map[string]string{
		"(1 - p)^(3/2)/(p - 1)^2":                      "1 [sqrt(1 - p)]-1",
		"(x^2 - y^2)/(2*x + 2*y)":                      "1/2 [x - y]1",
		"1 - erfc(-a/sqrt(2))/2":                       "1/2 [erfc(1/2*(a*sqrt(2)))]1",
		"1/4 - exp(x)/(1 + exp(x))^2":                  "1/4 [exp(x) - 1]2 [exp(x) + 1]-2",
		"1/p + 1/(1 - p) - 4":                          "1 [p]-1 [1 - p]-1 [2*p - 1]2",
		"6*x^2 - 5*x + 1":                              "1 [2*x - 1]1 [3*x - 1]1",
		"a + b - 2*sqrt(a*b)":                          "1 [sqrt(a) - sqrt(b)]2",
		"a^2 - b^2":                                    "1 [a - b]1 [a + b]1",
		"cosh(x) - 1":                                  "1/2 [exp(-x)]1 [exp(x) - 1]2",
		"exp(-(x - y)^2/2)*x - exp(x*y - x^2/2-y^2/2)": "1 [exp(-1/2*(x - y)^2)]1 [x - 1]1",
		"log(a/(1 + a))":                               "1 [log(a) - log(a + 1)]1",
		"sqrt(1 + x^2) - x^2/sqrt(1 + x^2)":            "1 [sqrt(x^2 + 1)]-1",
		"x*y + x + y + 1":                              "1 [x + 1]1 [y + 1]1",
		"x^3 - x^2 - x + 1":                            "1 [x - 1]2 [x + 1]1",
	} {
		c, n := setUp(t, text)
		product, ok := c.Factor(n)
		got := product.Constant.RatString()
		for _, f := range product.Factors {
			got += fmt.Sprintf(" [%s]%d", c.g.Format(f.Node, names...), f.Power)
		}
		if !ok || got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestPolynomial(t *testing.T) {
	for _, test := range []struct{ text, variable, want string }{
		{"(x + y)^2/a - y^2/a", "x", "0; 2*y/a; 1/a"},
		{"log(a^2)*a + 1", "log(a)", "1; 2*a"},
		{"x + exp(x)", "x", "none"},
		{"1/x", "x", "none"},
		{"sqrt(p)", "p", "none"},
		{"x + sqrt(1 + x)", "x", "none"},
	} {
		c, n := setUp(t, test.text)
		coefficients, ok := c.Polynomial(n, read(t, c.g, test.variable))
		var got []string
		for _, coefficient := range coefficients {
			got = append(got, c.g.Format(coefficient, names...))
		}
		if !ok {
			got = []string{"none"}
		}
		if strings.Join(got, "; ") != test.want {
			t.Errorf("%s in %s: got %q, want %s", test.text, test.variable, got, test.want)
		}
	}
}

func TestGivesUpWithinItsBudget(t *testing.T) {
	for _, text := range []string{
		"(x + y + a + b + 1)^60 + 1", "(1 + x)^1000000000 + 1", "exp(1e20*log(3)) + 1", "((3*x)^1000000)^1000000 + 1",
		"1/(x - x)", "log(x - x)", "inf + x",
	} {
		c, n := setUp(t, text)
		if simple, ok := c.Simplify(n); ok || simple != n || c.Work() > DefaultBudget {
			t.Errorf("%s: finished %v after %d units of work", text, ok, c.Work())
		}
	}
}

// A proof may rewrite a goal to its simplified form, and the checker confirms that by IsZero.
func TestSimplifiedFormIsRecognised(t *testing.T) {
	eachDifference(identities+"exp(1/(12*a + 1))/exp(1/(12*a)) = softplus(3*x)*log(gamma(y))", func(line, _ string) {
		c, n := setUp(t, strings.Replace(line, " = ", " + ", 1))
		if simple, ok := c.Simplify(n); ok && !c.IsZero(c.g.Sub(n, simple)) {
			t.Errorf("%s became %s", c.g.Format(n, names...), c.g.Format(simple, names...))
		}
	})
}

// A certificate's checker repeats a call in another graph, and with no history.
func TestAnswersIgnoreHistory(t *testing.T) {
	shared, _ := setUp(t, "0")
	eachDifference(identities, func(line, _ string) {
		text := strings.Replace(line, " = ", " + ", 1)
		fresh, n := setUp(t, text)
		want, _ := fresh.Simplify(n)
		got, _ := shared.Simplify(read(t, shared.g, text))
		if fresh.g.Import(shared.g, got) != want {
			t.Errorf("%s: %s, and then %s", text, fresh.g.Format(want, names...), shared.g.Format(got, names...))
		}
	})
}

func BenchmarkConstantTies(b *testing.B) {
	g := expr.New()
	var ties []expr.Node
	eachDifference(constantIdentities, func(_, difference string) { ties = append(ties, read(b, g, difference)) })
	for i := 0; b.Loop(); i++ {
		New(g, nil).IsZero(ties[i%len(ties)])
	}
}
