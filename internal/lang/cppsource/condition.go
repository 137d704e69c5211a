package cppsource

import (
	"strconv"
	"strings"
)

// A Truth is the outcome of a condition.
type Truth uint8

// The outcomes.
const (
	Undecided Truth = iota
	False
	True
)

// Condition evaluates the expression of an #if, given as the text of its tokens
// after macro expansion. A name that is left could stand for anything.
func Condition(tokens []string) Truth {
	const maxTokens = 10_000
	if len(tokens) > maxTokens {
		return Undecided
	}
	parser := conditionParser{tokens: tokens}
	switch result := parser.binary(1); {
	case !result.known || len(parser.tokens) > 0:
		return Undecided
	case result.n == 0:
		return False
	}
	return True
}

type operand struct {
	n     int64
	known bool
}

type conditionParser struct{ tokens []string }

func (p *conditionParser) take(text string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != text {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func precedence(operator string) int {
	for level, operators := range []string{" || ", " && ", " | ", " ^ ", " & ", " == != ", " < > <= >= ", " << ", " + - ", " * / % "} {
		if strings.Contains(operators, " "+operator+" ") {
			return level + 1
		}
	}
	return 0
}

func (p *conditionParser) binary(lowest int) operand {
	left := p.unary()
	for len(p.tokens) > 0 && precedence(p.tokens[0]) >= lowest {
		operator := p.tokens[0]
		p.tokens = p.tokens[1:]
		right := p.binary(precedence(operator) + 1)
		switch {
		case operator == "&&" && (left == operand{0, true} || right == operand{0, true}):
			left = operand{0, true}
		case operator == "||" && (left.known && left.n != 0 || right.known && right.n != 0):
			left = operand{1, true}
		default:
			n, ok := Arithmetic(operator, left.n, right.n)
			left = operand{n, ok && left.known && right.known}
		}
	}
	return left
}

func (p *conditionParser) unary() operand {
	switch {
	case len(p.tokens) == 0:
		return operand{}
	case p.take("!"):
		inner := p.unary()
		return operand{bit(inner.n == 0), inner.known}
	case p.take("-"):
		inner := p.unary()
		return operand{-inner.n, inner.known}
	case p.take("("):
		inner := p.binary(1)
		return operand{inner.n, p.take(")") && inner.known}
	}
	word := p.tokens[0]
	p.tokens = p.tokens[1:]
	if word == "true" || word == "false" {
		return operand{bit(word == "true"), true}
	}
	if p.take("(") {
		for depth := 1; depth > 0 && len(p.tokens) > 0; p.tokens = p.tokens[1:] {
			depth += int(bit(p.tokens[0] == "(") - bit(p.tokens[0] == ")"))
		}
	}
	n, ok := Integer(word)
	return operand{n, ok}
}

// Integer returns the value of an integer literal.
func Integer(literal string) (int64, bool) {
	n, err := strconv.ParseInt(strings.TrimRight(strings.ReplaceAll(literal, "'", ""), "uUlLzZ"), 0, 64)
	return n, err == nil
}

// Arithmetic applies a binary operator to integers. A comparison gives 0 or 1.
func Arithmetic(operator string, a, b int64) (int64, bool) {
	switch operator {
	case "+":
		return a + b, true
	case "-":
		return a - b, true
	case "*":
		return a * b, true
	case "/", "%":
		if b == 0 {
			return 0, false
		}
		if operator == "/" {
			return a / b, true
		}
		return a % b, true
	case "<<":
		return a << uint64(b), uint64(b) < 64
	case ">>":
		return a >> uint64(b), uint64(b) < 64
	case "&":
		return a & b, true
	case "|":
		return a | b, true
	case "^":
		return a ^ b, true
	case "&&":
		return bit(a != 0 && b != 0), true
	case "||":
		return bit(a != 0 || b != 0), true
	case "==", "!=":
		return bit((a == b) == (operator == "==")), true
	case "<", ">=":
		return bit((a < b) == (operator == "<")), true
	case ">", "<=":
		return bit((a > b) == (operator == ">")), true
	}
	return 0, false
}

func bit(truth bool) int64 {
	if truth {
		return 1
	}
	return 0
}
