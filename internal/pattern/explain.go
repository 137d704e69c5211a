package pattern

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
)

// explain says why a regex cannot run, and how to write it so that it can.
func explain(regex string, err error) error {
	cause, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return err
	}
	for _, look := range []struct{ opener, key string }{{"(?!", "not-followed-by"}, {"(?<!", "not-preceded-by"}, {"(?=", ""}, {"(?<=", ""}} {
		if !strings.HasPrefix(cause.Expr, look.opener) {
			continue
		}
		before, rest, _ := strings.Cut(regex, look.opener)
		inner, after := cutGroup(rest)
		switch {
		case look.key == "":
			return fmt.Errorf("lookaround is not supported; match that text too: {regex: %s}", yamlQuote(before+"(?:"+inner+")"+after))
		case look.opener == "(?!" && after != "" && before == "", look.opener == "(?<!" && before != "" && after == "":
			return errors.New("lookaround is not supported; put `not-followed-by` or `not-preceded-by` beside `regex`, for what lies after or before the whole match")
		}
		if look.opener == "(?!" {
			after = ""
		}
		return fmt.Errorf("lookaround is not supported; write {regex: %s, %s: {regex: %s}}", yamlQuote(before+after), look.key, yamlQuote(inner))
	}
	if cause.Code == syntax.ErrInvalidEscape && strings.IndexAny(cause.Expr, "123456789k") == 1 {
		return errors.New(`backreferences are not supported; spell out each choice, as in '"[^"]*"|<[^>]*>', or compare captured values with ` +
			"`agree` or `unique`")
	}
	return fmt.Errorf("%s in `%s`; correct it, or drop `regex:` to search for the text as it is", cause.Code, cause.Expr)
}

// cutGroup splits a regex at the parenthesis that closes the group it begins in.
func cutGroup(regex string) (inner, after string) {
	depth, inClass := 1, false
	for i := 0; i < len(regex); i++ {
		switch c := regex[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case inClass:
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return regex[:i], regex[i+1:]
			}
		}
	}
	return regex, ""
}

func yamlQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
