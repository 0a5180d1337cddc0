package lesson

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

const maxClaimBytes = 300

// Claim is something that a lesson says, as a comparison of measurements that can be checked.
type Claim struct {
	Text   string
	Line   int
	values []term // in order, if the claim holds
}

// term is a number that depends on a trained experiment.
type term func(*results) float64

// parseClaim reads a chain such as 10 < test_error(0) < 0.5 * test_error(1).
func parseClaim(text string, line int) (Claim, error) {
	claim, sides := Claim{Text: text, Line: line}, strings.Split(text, "<")
	if len(sides) < 2 || len(text) > maxClaimBytes {
		return claim, errors.New(`a claim is a short chain of "<", as in 10 < test_error(0) < test_error(1)`)
	}
	for _, side := range sides {
		expression, err := parser.ParseExpr(side)
		if err != nil {
			return claim, fmt.Errorf("%q is not arithmetic", strings.TrimSpace(side))
		}
		value, err := compile(expression)
		if err != nil {
			return claim, err
		}
		claim.values = append(claim.values, value)
	}
	return claim, nil
}

var operators = map[token.Token]func(a, b float64) float64{
	token.ADD: func(a, b float64) float64 { return a + b },
	token.SUB: func(a, b float64) float64 { return a - b },
	token.MUL: func(a, b float64) float64 { return a * b },
	token.QUO: func(a, b float64) float64 { return a / b },
}

func compile(expression ast.Expr) (term, error) {
	switch e := expression.(type) {
	case *ast.BasicLit:
		if number, err := strconv.ParseFloat(e.Value, 64); err == nil {
			return func(*results) float64 { return number }, nil
		}
	case *ast.ParenExpr:
		return compile(e.X)
	case *ast.UnaryExpr:
		return compile(&ast.BinaryExpr{X: &ast.BasicLit{Value: "0"}, Op: e.Op, Y: e.X})
	case *ast.BinaryExpr:
		if operator, ok := operators[e.Op]; ok {
			terms, err := compileAll(e.X, e.Y)
			return func(r *results) float64 { return operator(terms[0](r), terms[1](r)) }, err
		}
	case *ast.CallExpr:
		return compileCall(e)
	}
	return nil, errors.New("a claim is made of numbers, + - * / and measurements such as test_error(0)")
}

func compileAll(expressions ...ast.Expr) ([]term, error) {
	terms := make([]term, len(expressions))
	for i, expression := range expressions {
		var err error
		if terms[i], err = compile(expression); err != nil {
			return nil, err
		}
	}
	return terms, nil
}

func compileCall(call *ast.CallExpr) (term, error) {
	name := fmt.Sprint(call.Fun)
	m, ok := measures[name]
	if !ok {
		return nil, fmt.Errorf("the measurements are %s", strings.Join(slices.Sorted(maps.Keys(measures)), ", "))
	}
	if len(call.Args) != len(m.takes) {
		return nil, fmt.Errorf("write it as %s(%s)", name, strings.Join(m.takes, ", "))
	}
	terms, err := compileAll(call.Args...)
	return func(r *results) float64 {
		args := make([]float64, len(terms))
		for i, t := range terms {
			args[i] = t(r)
			if m.takes[i] == "run" && !(args[i] >= 0 && args[i] < float64(len(r.Runs))) {
				return math.NaN()
			}
		}
		return m.value(r, args)
	}, err
}

// check returns the claim's numbers, and whether they are in order. A NaN is in no order.
func (c Claim) check(r *results) (values []float64, holds bool) {
	holds = true
	for i, value := range c.values {
		values = append(values, value(r))
		holds = holds && (i == 0 || values[i-1] < values[i])
	}
	return values, holds
}
